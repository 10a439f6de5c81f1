#include "miniapp/detail/core/mesh/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace miniapp {
namespace {

Index longest_run(const std::vector<Index>& cuts) {
  Index longest = 0;
  for (std::size_t k = 1; k < cuts.size(); ++k) longest = std::max(longest, cuts[k] - cuts[k - 1]);
  return longest;
}

int run_holding(const std::vector<Index>& cuts, Index cell) {
  return static_cast<int>(std::upper_bound(cuts.begin(), cuts.end(), cell) - cuts.begin()) - 1;
}

Index seams(Index parts, bool periodic) { return periodic && parts > 1 ? parts : parts - 1; }

/// All ways to write a number as a product over D axes, in rising order of x and then of y.
template <int D>
std::vector<ExtentOf<D>> factorisations(Index number) {
  std::vector<Index> divisors;
  for (Index divisor = 1; divisor * divisor <= number; ++divisor) {
    if (number % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor * divisor < number) divisors.push_back(number / divisor);
  }
  std::ranges::sort(divisors);
  std::vector<ExtentOf<D>> products;
  for (const Index x : divisors) {
    for (const Index y : divisors) {
      if (number / x % y != 0) continue;
      const Index z = number / x / y;
      if (D == 3 || z == 1) products.push_back(from_3d<D>(Extent3{x, y, z}));
    }
  }
  return products;
}

}  // namespace

template <int D>
SplitOf<D> best_split(const ExtentOf<D>& cells, int ranks, PeriodicityOf<D> periodic,
                      double x_weight) {
  const auto cost = [&](const ExtentOf<D>& parts) {
    Index busy_ranks = 1;
    double halo_cells = 0;
    for (int axis = 0; axis < D; ++axis) {
      const Index busy = std::min(parts[axis], cells[axis]);
      ExtentOf<D> seam = cells;
      seam[axis] = 1;
      busy_ranks *= busy;
      halo_cells += (axis == 0 ? x_weight : 1) * static_cast<double>(seams(busy, periodic[axis])) *
                    static_cast<double>(seam.count());
    }
    return std::pair(-busy_ranks, halo_cells);
  };
  // Ties go to fewer cuts in x, which leaves longer rows, and then to fewer in y.
  const ExtentOf<D> best = std::ranges::min(factorisations<D>(ranks), {}, cost);
  SplitOf<D> split;
  for (int axis = 0; axis < D; ++axis) split[axis] = static_cast<int>(best[axis]);
  return split;
}

template <int D>
ExtentOf<D> enlarged(const ExtentOf<D>& cells, Index factor) {
  // The factors with the least sum are the most even, and the first such list rises from x.
  const auto sum = [](const ExtentOf<D>& factors) {
    const Extent3 all = to_3d(factors);
    return all.x + all.y + all.z;
  };
  ExtentOf<D> grown = std::ranges::min(factorisations<D>(factor), {}, sum);
  for (int axis = 0; axis < D; ++axis) grown[axis] *= cells[axis];
  return grown;
}

std::vector<Index> even_cuts(Index cells, int parts) {
  std::vector<Index> cuts;
  for (Index part = 0; part <= parts; ++part) {
    cuts.push_back(part * (cells / parts) + std::min(part, cells % parts));
  }
  return cuts;
}

std::vector<Index> weighted_cuts(std::span<const double> costs, int parts) {
  const auto cells = static_cast<Index>(costs.size());
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  if (total <= 0) return even_cuts(cells, parts);
  std::vector<Index> cuts{0};
  Index cell = 0;
  double behind = 0;
  for (int part = 1; part < parts; ++part) {
    while (cell < cells && behind + costs[cell] / 2 < total * part / parts) behind += costs[cell++];
    cuts.push_back(cell);
  }
  cuts.push_back(cells);
  return cuts;
}

template <int D>
PartitionOf<D>::PartitionOf(const ExtentOf<D>& cells, const SplitOf<D>& split) {
  for (int axis = 0; axis < D; ++axis) cuts_[axis] = even_cuts(cells[axis], split[axis]);
}

template <int D>
PartitionOf<D> PartitionOf<D>::from_cuts(std::array<Cuts, D> cuts) {
  PartitionOf partition(Uncut{});
  partition.cuts_ = std::move(cuts);
  return partition;
}

template <int D>
ExtentOf<D> PartitionOf<D>::cells() const {
  ExtentOf<D> cells;
  for (int axis = 0; axis < D; ++axis) cells[axis] = cuts_[axis].back();
  return cells;
}

template <int D>
SplitOf<D> PartitionOf<D>::split() const {
  SplitOf<D> split;
  for (int axis = 0; axis < D; ++axis) split[axis] = static_cast<int>(cuts_[axis].size()) - 1;
  return split;
}

template <int D>
BoxOf<D> PartitionOf<D>::box(int rank) const {
  const SplitOf<D> parts = split();
  if (rank >= parts.count()) return {};
  BoxOf<D> box;
  for (int axis = 0; axis < D; ++axis) {
    const int run = rank % parts[axis];
    box = box.with(axis, cuts_[axis][run], cuts_[axis][run + 1]);
    rank /= parts[axis];
  }
  return box.empty() ? BoxOf<D>{} : box;
}

template <int D>
ExtentOf<D> PartitionOf<D>::largest_box() const {
  ExtentOf<D> largest;
  for (int axis = 0; axis < D; ++axis) largest[axis] = longest_run(cuts_[axis]);
  return largest;
}

template <int D>
std::vector<int> PartitionOf<D>::owners(const BoxOf<D>& region) const {
  const BoxOf<D> inside = region.clipped_to(box_of(cells()));
  if (inside.empty()) return {};
  BoxOf<D> runs;
  for (int axis = 0; axis < D; ++axis) {
    runs = runs.with(axis, run_holding(cuts_[axis], inside.low(axis)),
                     run_holding(cuts_[axis], inside.high(axis) - 1) + 1);
  }
  const SplitOf<D> parts = split();
  std::vector<int> ranks;
  for_each_row(to_3d(runs), [&](Index y, Index z) {
    for (Index x = runs.x0; x < runs.x1; ++x) {
      const auto rank = static_cast<int>((z * parts.y + y) * parts.x + x);
      if (!box(rank).empty()) ranks.push_back(rank);
    }
  });
  return ranks;
}

template Split best_split(const Extent&, int, Periodicity, double);
template Split3 best_split(const Extent3&, int, Periodicity3, double);
template Extent enlarged(const Extent&, Index);
template Extent3 enlarged(const Extent3&, Index);
template class PartitionOf<2>;
template class PartitionOf<3>;

}  // namespace miniapp

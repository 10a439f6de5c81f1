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

}  // namespace

Split best_split(const Extent& cells, int ranks, Periodicity periodic) {
  const auto cost = [&](const Split& split) {
    const Index busy_x = std::min<Index>(split.x, cells.x);
    const Index busy_y = std::min<Index>(split.y, cells.y);
    return std::pair(-busy_x * busy_y,
                     seams(busy_x, periodic.x) * cells.y + seams(busy_y, periodic.y) * cells.x);
  };
  // Ties go to fewer cuts in x, which leaves longer rows.
  Split best{1, ranks};
  for (int x = 2; x <= ranks; ++x) {
    if (ranks % x == 0 && cost({x, ranks / x}) < cost(best)) best = {x, ranks / x};
  }
  return best;
}

Extent enlarged(const Extent& cells, Index factor) {
  Index along_x = 1;
  for (Index divisor = 1; divisor * divisor <= factor; ++divisor) {
    if (factor % divisor == 0) along_x = divisor;
  }
  return {cells.x * along_x, cells.y * (factor / along_x)};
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

Partition::Partition(const Extent& cells, const Split& split)
    : Partition(even_cuts(cells.x, split.x), even_cuts(cells.y, split.y)) {}

Partition::Partition(std::vector<Index> x_cuts, std::vector<Index> y_cuts)
    : x_cuts_(std::move(x_cuts)), y_cuts_(std::move(y_cuts)) {}

Split Partition::split() const {
  return {static_cast<int>(x_cuts_.size()) - 1, static_cast<int>(y_cuts_.size()) - 1};
}

Box Partition::box(int rank) const {
  const int column = rank % split().x;
  const int row = rank / split().x;
  if (row >= split().y) return {};
  const Box box{x_cuts_[column], x_cuts_[column + 1], y_cuts_[row], y_cuts_[row + 1]};
  return box.empty() ? Box{} : box;
}

Extent Partition::largest_box() const { return {longest_run(x_cuts_), longest_run(y_cuts_)}; }

std::vector<int> Partition::owners(const Box& region) const {
  const Box inside = region.clipped_to(box_of(cells()));
  if (inside.empty()) return {};
  const int first_column = run_holding(x_cuts_, inside.x0);
  const int last_column = run_holding(x_cuts_, inside.x1 - 1);
  const int last_row = run_holding(y_cuts_, inside.y1 - 1);
  std::vector<int> ranks;
  for (int row = run_holding(y_cuts_, inside.y0); row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column) {
      const int rank = row * split().x + column;
      if (!box(rank).empty()) ranks.push_back(rank);
    }
  }
  return ranks;
}

}  // namespace miniapp

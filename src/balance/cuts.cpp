#include "miniapp/detail/balance/cuts.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace miniapp::balance {
namespace {

using Cuts = std::vector<Index>;
/// Gives the cost of the costliest box between two cuts.
using StripCost = std::function<double(Index from, Index to)>;

/// Makes each run in turn as long as the bound allows. The last takes the rest.
Cuts greedy_cuts(const StripCost& cost, Index cells, int parts, Index least, double bound) {
  Cuts cuts{0};
  for (int part = 1; part < parts; ++part) {
    Index low = cuts.back() + least;
    Index high = cells - (parts - part) * least;
    while (low < high) {
      const Index middle = (low + high + 1) / 2;
      if (cost(cuts.back(), middle) <= bound) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    cuts.push_back(low);
  }
  cuts.push_back(cells);
  return cuts;
}

/// Finds the least bound that the last run keeps too, by bisection.
Cuts best_cuts(const StripCost& cost, Index cells, int parts, Index least) {
  if (parts == 1) return {0, cells};
  double high = cost(0, cells);
  if (high <= 0) return even_cuts(cells, parts);
  double low = high / parts;
  constexpr double tolerance = 1.004;
  while (high > tolerance * low) {
    const double bound = (low + high) / 2;
    const Cuts cuts = greedy_cuts(cost, cells, parts, least, bound);
    (cost(cuts[parts - 1], cells) <= bound ? high : low) = bound;
  }
  return greedy_cuts(cost, cells, parts, least, high);
}

/// Rectilinear partitioning by iterative refinement: the cuts along each axis are made the best
/// for those along the other, in turn.
Partition refined_partition(const CostMap& costs, const CutRules& rules, const Split& split) {
  const Extent cells = costs.cells();
  Cuts x{0, cells.x};
  Cuts y{0, cells.y};
  const auto worst = [&](const Cuts& across, const auto& box_between) {
    double most = 0;
    for (std::size_t k = 1; k < across.size(); ++k) {
      most = std::max(most, costs.of(box_between(across[k - 1], across[k]).grown(rules.overlap)));
    }
    return most;
  };
  const StripCost of_rows = [&](Index y0, Index y1) {
    return worst(x, [&](Index x0, Index x1) { return Box{x0, x1, y0, y1}; });
  };
  const StripCost of_columns = [&](Index x0, Index x1) {
    return worst(y, [&](Index y0, Index y1) { return Box{x0, x1, y0, y1}; });
  };
  const int rounds = split.x == 1 || split.y == 1 ? 1 : 3;
  for (int round = 0; round < rounds; ++round) {
    y = best_cuts(of_rows, cells.y, split.y, std::min(rules.least_side, cells.y / split.y));
    x = best_cuts(of_columns, cells.x, split.x, std::min(rules.least_side, cells.x / split.x));
  }
  for (Cuts* cuts : {&x, &y}) {
    for (Index& cut : *cuts) cut = round_down(cut + rules.multiple / 2, rules.multiple);
  }
  return {x, y};
}

/// Lists the splits that keep the rules with the most ranks.
std::vector<Split> possible_splits(const Extent& cells, const CutRules& rules, int ranks) {
  if (rules.split) return {*rules.split};
  const auto fits = [&](int parts, Index length) {
    return parts == 1 || parts * rules.least_side <= length;
  };
  std::vector<Split> splits;
  auto used = static_cast<int>(std::clamp<Index>(cells.x * cells.y / rules.least_cells, 1, ranks));
  for (; splits.empty(); --used) {
    for (int x = 1; x <= used; ++x) {
      if (used % x == 0 && fits(x, cells.x) && fits(used / x, cells.y)) {
        splits.push_back({x, used / x});
      }
    }
  }
  return splits;
}

/// Moves a partition to later ranks, by putting rows of empty boxes before it.
Partition after_empty_rows(const Partition& partition, int rows) {
  Cuts y(rows, 0);
  y.insert(y.end(), partition.y_cuts().begin(), partition.y_cuts().end());
  return {partition.x_cuts(), y};
}

}  // namespace

std::vector<double> costs_of(const Partition& partition, const CostMap& costs,
                             const CutRules& rules, int ranks) {
  std::vector<double> by_rank(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    const Box box = partition.box(rank);
    if (!box.empty()) by_rank[rank] = costs.of(box.grown(rules.overlap));
  }
  return by_rank;
}

Partition balanced_partition(const CostMap& costs, const CutRules& rules,
                             std::vector<double>& loads) {
  const auto ranks = static_cast<int>(loads.size());
  std::optional<Partition> best;
  double least = std::numeric_limits<double>::infinity();
  for (const Split& split : possible_splits(costs.cells(), rules, ranks)) {
    Partition partition = refined_partition(costs, rules, split);
    const double cost = std::ranges::max(costs_of(partition, costs, rules, ranks));
    if (cost < least) best = std::move(partition);
    least = std::min(least, cost);
  }
  const Split split = best->split();
  const auto busiest_from = [&](int row) {
    const auto first = loads.begin() + Index{row} * split.x;
    return *std::max_element(first, first + Index{split.x} * split.y);
  };
  int first_row = 0;
  for (int row = 1; (row + split.y) * split.x <= ranks; ++row) {
    if (busiest_from(row) < busiest_from(first_row)) first_row = row;
  }
  Partition placed = after_empty_rows(*best, first_row);
  std::ranges::transform(loads, costs_of(placed, costs, rules, ranks), loads.begin(), std::plus());
  return placed;
}

}  // namespace miniapp::balance

#pragma once

// Cuts meshes so that the ranks' boxes cost the same.

#include <optional>
#include <vector>

#include "miniapp/detail/balance/workload.hpp"
#include "miniapp/detail/core/mesh/partition.hpp"

namespace miniapp::balance {

struct CutRules {
  /// No box is narrower or lower than this, unless the mesh is.
  Index least_side = 1;
  /// A mesh takes only as many ranks as get this many cells each, on average.
  Index least_cells = 1;
  /// A rank also pays for so many layers of cells around its box, which stand for its halo.
  Index overlap = 0;
  /// If set, only the cuts are chosen, and not their number.
  std::optional<Split> split{};
  /// Every cut is a multiple of this, as the mesh's sides and `least_side` must be.
  Index multiple = 1;
};

/// Returns the cost of each rank's box.
std::vector<double> costs_of(const Partition& partition, const CostMap& costs,
                             const CutRules& rules, int ranks);

/// Returns the split and the cuts whose costliest box costs least. A mesh that takes only some of
/// the ranks goes to those that have the least in `loads`, which has an entry for each rank. The
/// boxes' costs are added to it.
Partition balanced_partition(const CostMap& costs, const CutRules& rules,
                             std::vector<double>& loads);

}  // namespace miniapp::balance

#pragma once

// Moves the cuts as the work spreads. A move is a restart in memory: the state is saved, and a new
// simulation is created on the new cuts and restored from it.

#include <functional>
#include <memory>
#include <vector>

#include "miniapp/detail/balance/cuts.hpp"
#include "miniapp/detail/core/plugin/plugin.hpp"

namespace miniapp::balance {

/// A simulation that tells where its work is. Costs are in any unit, but in the same one
/// throughout.
class Movable : public Simulation {
public:
  struct Work {
    double done = 0;
    /// The work that the same steps would have taken with every cell active.
    double possible = 0;
  };

  /// Returns this rank's part of each mesh's workload.
  [[nodiscard]] virtual std::vector<Workload> workloads() const = 0;
  /// Returns this rank's work since the simulation was created or restored.
  [[nodiscard]] virtual Work work() const = 0;
};

struct MovableMesh {
  /// The cuts with which the run starts.
  Partition partition;
  CutRules rules;
  double bytes_per_cell = 0;
  /// A restart costs this much for each cell of the largest box.
  double restart_cost = 0;
};

struct Rebalancing {
  std::vector<MovableMesh> meshes;
  /// It gets a partition for each mesh. Only its first call's messages are shown. Collective.
  std::function<std::unique_ptr<Movable>(const std::vector<Partition>&)> create;
  /// The workload is examined only at multiples of this many steps.
  Index stride = 1;
  bool is_enabled = true;
};

/// Returns a simulation that restarts on new cuts whenever the time that it expects to save exceeds
/// the restart's. It adds `computed_fraction`, `work_imbalance` and `rebalances` to the results.
/// Collective.
std::unique_ptr<Simulation> rebalanced(Rebalancing plan, const Decomposition& mesh);

}  // namespace miniapp::balance

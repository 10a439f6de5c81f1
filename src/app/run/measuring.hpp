#pragma once

// What a run finds out about its machine: how the ranks are bound, and on request the time of each
// kernel and the energy.

#include <optional>

#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/io/measures/energy.hpp"
#include "miniapp/detail/io/summary.hpp"

namespace miniapp::app {

Schema measure_keys();

/// Notes the first node's binding in the summary, and warns of threads that share cores and of a
/// slow build. Collective.
void inspect_machine(io::Summary& summary, const Communicator& comm);

/// Measures the energy of all nodes and GPUs, each of them once.
class JobEnergy {
public:
  /// Collective, as is `stop`.
  JobEnergy(const std::vector<Placement>& placements, Communicator comm);
  io::Energy stop();

private:
  std::optional<double> total(std::optional<io::EnergyMeter>& meter) const;

  Communicator comm_;
  std::optional<io::EnergyMeter> of_gpu_;
  std::optional<io::EnergyMeter> of_node_;
  Stopwatch watch_;
};

}  // namespace miniapp::app

#pragma once

#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/runtime/binding.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {

/// Where a rank runs.
struct Placement {
  std::string host;
  std::string device_name;
  std::string gpu_uuid;  ///< Empty in a CPU build.
  int gpu_number = 0;
  int ranks_on_device = 1;  ///< On its GPU or, in a CPU build, on its node.
};

/// Starts and stops MPI and Kokkos, and binds the rank to a GPU. One lives as long as the program.
class Runtime {
public:
  Runtime(int& argc, char**& argv);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Collective. Throws on every rank if any cannot use its GPU.
  void start_kokkos();

  /// By rank; known once Kokkos has started.
  [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
  /// What told the ranks of a node apart.
  [[nodiscard]] const std::string& binding_source() const { return local_rank_.source; }

  /// Reports an error. If all ranks arrive here it is printed once, and this returns.
  /// Otherwise this rank names itself and aborts the job within seconds.
  [[nodiscard]] ExitStatus fail(const std::exception& error) const;

private:
  LocalRank local_rank_;
  /// Failing ranks meet on it, whatever collective the others are in.
  std::optional<Communicator> failures_;
  std::exception_ptr gpu_failure_;  ///< From before MPI started, when no rank could be told.
  bool kokkos_started_ = false;
  std::vector<Placement> placements_;
};

}  // namespace miniapp

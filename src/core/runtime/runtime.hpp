#pragma once

#include <exception>
#include <optional>
#include <string>
#include <vector>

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

/// Where the ranks of a communicator run.
struct Devices {
  std::vector<Placement> placements;  ///< By rank.
  std::string binding_source;         ///< What chose each rank's GPU.
};

/// Unless Kokkos is running, binds this rank to a GPU and starts Kokkos, which then ends in
/// MPI_Finalize. Collective; it throws on every rank if any cannot use its GPU.
Devices start_devices(const Communicator& comm);

/// Starts and stops MPI for a program that does not do so itself. One lives as long as the program.
class Runtime {
public:
  Runtime(int& argc, char**& argv);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Reports an error. If all ranks arrive here it is printed once, and this returns.
  /// Otherwise this rank names itself and aborts the job within seconds.
  [[nodiscard]] ExitStatus fail(const std::exception& error) const;

private:
  /// Failing ranks meet on it, whatever collective the others are in.
  std::optional<Communicator> failures_;
};

}  // namespace miniapp

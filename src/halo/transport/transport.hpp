#pragma once

// Chooses the transport of a run.

#include <string>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::halo {

/// Whether MPI says that it can take pointers to GPU memory, and how we know.
struct GpuAwareness {
  bool aware = false;
  std::string reason;
};

/// Aware only if every rank's MPI says so.
GpuAwareness ask_mpi(const Communicator& comm);

/// Whether MPI can send this rank a message within these two words. If it cannot reach them it
/// faults, and the fault is caught.
bool mpi_can_reach(double* two_words);

struct Connection {
  /// The mesh's, with the transport and its messenger.
  ParallelOptions options;
  /// Why it is this transport.
  std::string reason;
};

/// `requested` is "auto" or a transport's name. A transport is used only once it has passed a test
/// on the ranks of this mesh; a named one that fails is an InputError. Collective.
Connection connect(const std::string& requested, const Origin& origin, const Decomposition3& mesh);

}  // namespace miniapp::halo

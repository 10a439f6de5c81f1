#pragma once

#include "core/communicator.hpp"
#include "core/partition.hpp"

namespace miniapp {

/// Where halo messages are kept: in GPU memory, or in (pinned) host memory.
enum class Transport { device, host };

/// The `parallel` keys of a case.
struct ParallelOptions {
  Transport transport = Transport::host;
  bool overlap = true;
  bool reproducible = false;
  bool poison_ghosts = false;
};

/// A mesh shared among ranks, and how they work together on it. A run may have several.
struct Decomposition {
  Communicator comm;
  Partition partition;
  Periodicity periodic{};
  ParallelOptions options{};

  [[nodiscard]] Extent cells() const { return partition.cells(); }
  /// This rank's cells in global indices. Ranks that the mesh cannot use have none.
  [[nodiscard]] Box owned() const { return partition.box(comm.rank()); }
  /// The same cells in local indices, which start at (0, 0).
  [[nodiscard]] Box local() const { return owned().relative_to(owned()); }
};

}  // namespace miniapp

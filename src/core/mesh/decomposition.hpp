#pragma once

#include <memory>

#include "miniapp/detail/core/mesh/partition.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp {

namespace halo {
class Messenger;
}

/// How messages travel: through MPI from GPU memory, through MPI from (pinned) host memory, or
/// through NCCL.
enum class Transport { device, host, nccl };

/// Returns the name as `parallel.transport` spells it.
constexpr const char* name_of(Transport transport) {
  return transport == Transport::nccl ? "nccl" : transport == Transport::device ? "device" : "host";
}

/// The `parallel` keys of a case, and what the run has found out about its ranks.
struct ParallelOptions {
  Transport transport = Transport::host;
  bool overlap = true;
  bool reproducible = false;
  bool poison_ghosts = false;
  /// A lone rank sends its halos and sums to itself, as if it had neighbours on all sides.
  bool loopback = false;
  /// The ranks on this rank's GPU, counted by its UUID; in a CPU build, those on its node.
  int ranks_on_device = 1;
  std::shared_ptr<halo::Messenger> messenger{};
  /// In loopback, the rank stands in for the middle one of so many, each with a mesh like its own.
  Split3 loopback_split{};
};

/// A mesh shared among ranks, and how they work together on it. A run may have several.
template <int D>
struct DecompositionOf {
  Communicator comm;
  PartitionOf<D> partition;
  PeriodicityOf<D> periodic{};
  ParallelOptions options{};

  [[nodiscard]] ExtentOf<D> cells() const { return partition.cells(); }
  /// This rank's cells in global indices. Ranks that the mesh cannot use have none.
  [[nodiscard]] BoxOf<D> owned() const { return partition.box(comm.rank()); }
  /// The same cells in local indices, which start at zero.
  [[nodiscard]] BoxOf<D> local() const { return owned().relative_to(owned()); }
  /// Whether halos and sums go through the transport.
  [[nodiscard]] bool is_distributed() const { return comm.size() > 1 || options.loopback; }
};

using Decomposition = DecompositionOf<2>;
using Decomposition3 = DecompositionOf<3>;

template <int D>
Decomposition3 to_3d(const DecompositionOf<D>& mesh) {
  return {mesh.comm, to_3d(mesh.partition), to_3d(mesh.periodic), mesh.options};
}

template <int D>
DecompositionOf<D> from_3d(const Decomposition3& mesh) {
  return {mesh.comm, from_3d<D>(mesh.partition), from_3d<D>(mesh.periodic), mesh.options};
}

template <class T, int D = 2>
class Field;

}  // namespace miniapp

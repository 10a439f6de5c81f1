#pragma once

#include "core/decomposition.hpp"
#include "halo/transport.hpp"

namespace miniapp::test {

/// The device transport if this MPI has it, so that a GPU-aware one tests it.
inline Transport best_transport() {
  static const bool aware = halo::ask_mpi(Communicator::world()).aware;
  return aware ? Transport::device : Transport::host;
}

/// A mesh shared among all ranks.
inline Decomposition shared_mesh(const Extent& cells, Periodicity periodic = {},
                                 bool reproducible = false) {
  const Communicator world = Communicator::world();
  return {world,
          Partition(cells, best_split(cells, world.size(), periodic)),
          periodic,
          {.transport = best_transport(), .reproducible = reproducible}};
}

/// A mesh of which this rank has all.
inline Decomposition whole_mesh(const Extent& cells, Periodicity periodic = {},
                                bool reproducible = false) {
  return {Communicator::self(), Partition(cells, {1, 1}), periodic, {.reproducible = reproducible}};
}

}  // namespace miniapp::test

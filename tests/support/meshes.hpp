#pragma once

#include "miniapp/detail/core/mesh/decomposition.hpp"

namespace miniapp::test {

/// The transport that MINIAPP_TEST_TRANSPORT names, or else the best. `main` sets it up.
inline ParallelOptions& connected_options() {
  static ParallelOptions options;
  return options;
}

/// A mesh shared among all ranks.
inline Decomposition shared_mesh(const Extent& cells, Periodicity periodic = {},
                                 bool reproducible = false) {
  const Communicator world = Communicator::world();
  Decomposition mesh{world, Partition(cells, best_split(cells, world.size(), periodic)), periodic,
                     connected_options()};
  mesh.options.reproducible = reproducible;
  return mesh;
}

/// Turns loopback on if there is only one rank.
inline Decomposition with_loopback(Decomposition mesh) {
  mesh.options.loopback = mesh.comm.size() == 1;
  return mesh;
}

/// A mesh of which this rank has all.
inline Decomposition whole_mesh(const Extent& cells, Periodicity periodic = {},
                                bool reproducible = false) {
  return {Communicator::self(), Partition(cells, {1, 1}), periodic, {.reproducible = reproducible}};
}

}  // namespace miniapp::test

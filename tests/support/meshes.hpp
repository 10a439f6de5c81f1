#pragma once

#include "miniapp/detail/core/mesh/decomposition.hpp"

namespace miniapp::test {

/// The transport that MINIAPP_TEST_TRANSPORT names, or else the best. `main` sets it up.
inline ParallelOptions& connected_options() {
  static ParallelOptions options;
  return options;
}

/// A mesh shared among all ranks.
template <int D = 2>
DecompositionOf<D> shared_mesh(const ExtentOf<D>& cells, PeriodicityOf<D> periodic = {},
                               bool reproducible = false) {
  const Communicator world = Communicator::world();
  DecompositionOf<D> mesh{world, PartitionOf<D>(cells, best_split(cells, world.size(), periodic)),
                          periodic, connected_options()};
  mesh.options.reproducible = reproducible;
  return mesh;
}

/// Turns loopback on if there is only one rank.
template <int D>
DecompositionOf<D> with_loopback(DecompositionOf<D> mesh) {
  mesh.options.loopback = mesh.comm.size() == 1;
  return mesh;
}

/// A mesh of which this rank has all.
template <int D = 2>
DecompositionOf<D> whole_mesh(const ExtentOf<D>& cells, PeriodicityOf<D> periodic = {},
                              bool reproducible = false) {
  return {Communicator::self(),
          PartitionOf<D>(cells, SplitOf<D>{}),
          periodic,
          {.reproducible = reproducible}};
}

}  // namespace miniapp::test

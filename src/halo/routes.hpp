#pragma once

#include <vector>

#include "core/partition.hpp"

namespace miniapp::halo {

/// Cells that go to or come from one rank, in this rank's local indices.
struct Transfer {
  int peer = 0;
  Box cells;
};

/// Sorted by peer. The k-th transfer that a rank sends to a peer is the k-th that the peer
/// receives from it. A rank can be its own peer.
struct Routes {
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
};

enum class Corners { without, with };

/// Fills ghost cells from whichever ranks own them, however thin those ranks' subdomains are.
/// Ghost cells beyond an edge that is not periodic are left alone.
Routes halo_routes(const Partition& partition, Periodicity periodic, int rank, int depth,
                   Corners corners);

/// Moves the owned cells of one partition into another of the same mesh.
Routes redistribution_routes(const Partition& from, const Partition& to, int rank);

}  // namespace miniapp::halo

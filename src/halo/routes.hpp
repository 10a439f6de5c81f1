#pragma once

#include <vector>

#include "miniapp/detail/core/mesh/partition.hpp"

namespace miniapp::halo {

/// Cells that go to or come from one rank, in this rank's local indices.
struct Transfer {
  int peer = 0;
  Box cells;
  /// Under loopback, this marks cells that arrive for ghost cells beyond a boundary.
  bool is_discarded = false;
};

/// Both lists are sorted by peer. The k-th transfer that a rank sends to a peer is the k-th that
/// the peer receives from it. A rank can be its own peer.
struct Routes {
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
};

enum class Corners { without, with };

/// Fills ghost cells from whichever ranks own them, however thin those ranks' subdomains are.
/// Ghost cells beyond an edge that is not periodic are left alone.
Routes halo_routes(const Partition& partition, Periodicity periodic, int rank, int depth,
                   Corners corners);

/// The routes of an interior rank, for a lone one that is all of its own neighbours.
Routes loopback_routes(const Extent& cells, Periodicity periodic, int depth, Corners corners);

/// Moves the owned cells of one partition into another of the same mesh, and into the ghost cells
/// that lie within the mesh, to the given depth.
Routes redistribution_routes(const Partition& from, const Partition& to, int rank, int depth = 0);

}  // namespace miniapp::halo

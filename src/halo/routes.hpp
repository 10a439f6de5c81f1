#pragma once

#include <vector>

#include "miniapp/detail/core/mesh/partition.hpp"

namespace miniapp::halo {

/// Cells that go to or come from one rank, in this rank's local indices.
template <int D>
struct TransferOf {
  int peer = 0;
  BoxOf<D> cells;
  /// Under loopback, this marks cells that arrive for ghost cells beyond a boundary.
  bool is_discarded = false;
};

/// Both lists are sorted by peer. The k-th transfer that a rank sends to a peer is the k-th that
/// the peer receives from it. A rank can be its own peer.
template <int D>
struct RoutesOf {
  std::vector<TransferOf<D>> sends;
  std::vector<TransferOf<D>> receives;
};

using Transfer = TransferOf<2>;
using Routes = RoutesOf<2>;

/// In 3-D, the edges come with the corners.
enum class Corners { without, with };

/// Fills ghost cells from whichever ranks own them, however thin those ranks' subdomains are.
/// Ghost cells beyond a boundary that is not periodic are left alone.
template <int D = 2>
RoutesOf<D> halo_routes(const PartitionOf<D>& partition, PeriodicityOf<D> periodic, int rank,
                        int depth, Corners corners);

/// The routes of an interior rank, for a lone one that is all of its own neighbours.
template <int D = 2>
RoutesOf<D> loopback_routes(const ExtentOf<D>& cells, PeriodicityOf<D> periodic, int depth,
                            Corners corners);

/// Moves the owned cells of one partition into another of the same mesh, and into the ghost cells
/// that lie within the mesh, to the given depth.
template <int D = 2>
RoutesOf<D> redistribution_routes(const PartitionOf<D>& from, const PartitionOf<D>& to, int rank,
                                  int depth = 0);

/// Moves cells between two meshes that overlap: the target's cell (x, y) gets the source's cell
/// (x + offset.x, y + offset.y). Only the `regions` are filled, which are in the target's global
/// indices, and among ghost cells only to the given depth.
Routes offset_routes(const Partition& from, const Partition& to, int rank, const Extent& offset,
                     const std::vector<Box>& regions, int depth = 0);

}  // namespace miniapp::halo

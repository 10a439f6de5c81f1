#include "miniapp/detail/halo/routes.hpp"

#include <algorithm>
#include <set>

namespace miniapp::halo {
namespace {

/// Ghost cells with a single owner, and the cells that they stand for, in global indices.
struct Piece {
  int owner;
  Box ghosts;
  Box originals;
};

std::vector<Box> ghost_regions(const Box& owned, int depth, Corners corners) {
  if (owned.empty() || depth == 0) return {};
  const Box outer = owned.grown(depth);
  const Box& across = corners == Corners::with ? outer : owned;
  return {{across.x0, across.x1, outer.y0, owned.y0},
          {outer.x0, owned.x0, owned.y0, owned.y1},
          {owned.x1, outer.x1, owned.y0, owned.y1},
          {across.x0, across.x1, owned.y1, outer.y1}};
}

/// The offsets of the copies of the mesh that [low, high) touches.
std::vector<Index> periodic_images(Index low, Index high, Index period, bool periodic) {
  if (!periodic) return {0};
  std::vector<Index> offsets;
  for (Index offset = round_down(low, period); offset < high; offset += period) {
    offsets.push_back(offset);
  }
  return offsets;
}

std::vector<Piece> ghost_pieces(const Partition& partition, Periodicity periodic, int rank,
                                int depth, Corners corners) {
  const Extent cells = partition.cells();
  std::vector<Piece> pieces;
  for (const Box& region : ghost_regions(partition.box(rank), depth, corners)) {
    for (const Index dy : periodic_images(region.y0, region.y1, cells.y, periodic.y)) {
      for (const Index dx : periodic_images(region.x0, region.x1, cells.x, periodic.x)) {
        const Box wrapped = region.shifted(-dx, -dy);
        for (const int owner : partition.owners(wrapped)) {
          const Box originals = wrapped.clipped_to(partition.box(owner));
          pieces.push_back({owner, originals.shifted(dx, dy), originals});
        }
      }
    }
  }
  return pieces;
}

}  // namespace

Routes halo_routes(const Partition& partition, Periodicity periodic, int rank, int depth,
                   Corners corners) {
  const Box mine = partition.box(rank);
  Routes routes;
  std::set<int> peers;
  for (const Piece& piece : ghost_pieces(partition, periodic, rank, depth, corners)) {
    routes.receives.push_back({piece.owner, piece.ghosts.relative_to(mine)});
    peers.insert(piece.owner);
  }
  std::stable_sort(routes.receives.begin(), routes.receives.end(),
                   [](const Transfer& a, const Transfer& b) { return a.peer < b.peer; });
  // Nearness is mutual: the ranks that need our cells are those whose cells we need.
  for (const int peer : peers) {
    for (const Piece& piece : ghost_pieces(partition, periodic, peer, depth, corners)) {
      if (piece.owner == rank) routes.sends.push_back({peer, piece.originals.relative_to(mine)});
    }
  }
  return routes;
}

Routes loopback_routes(const Extent& cells, Periodicity periodic, int depth, Corners corners) {
  Routes routes = halo_routes(Partition(cells, {1, 1}), {true, true}, 0, depth, corners);
  for (Transfer& receive : routes.receives) {
    const Box& ghosts = receive.cells;
    receive.is_discarded = (!periodic.x && (ghosts.x0 < 0 || ghosts.x0 >= cells.x)) ||
                           (!periodic.y && (ghosts.y0 < 0 || ghosts.y0 >= cells.y));
  }
  return routes;
}

Routes redistribution_routes(const Partition& from, const Partition& to, int rank, int depth) {
  const Box source = from.box(rank);
  const Box target = to.box(rank);
  Routes routes;
  for (const int peer : source.empty() ? std::vector<int>() : to.owners(source.grown(depth))) {
    routes.sends.push_back(
        {peer, to.box(peer).grown(depth).clipped_to(source).relative_to(source)});
  }
  for (const int peer : target.empty() ? std::vector<int>() : from.owners(target.grown(depth))) {
    routes.receives.push_back(
        {peer, target.grown(depth).clipped_to(from.box(peer)).relative_to(target)});
  }
  return routes;
}

}  // namespace miniapp::halo

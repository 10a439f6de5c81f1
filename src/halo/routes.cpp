#include "miniapp/detail/halo/routes.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace miniapp::halo {
namespace {

/// Ghost cells with a single owner, and the cells that they stand for, in global indices.
template <int D>
struct Piece {
  int owner;
  BoxOf<D> ghosts;
  BoxOf<D> originals;
};

template <int D>
std::vector<BoxOf<D>> ghost_regions(const BoxOf<D>& owned, int depth, Corners corners) {
  if (owned.empty() || depth == 0) return {};
  if (corners == Corners::with) return shell_between(owned, owned.grown(depth));
  std::vector<BoxOf<D>> faces;
  for (int axis = D - 1; axis >= 0; --axis) {
    faces.push_back(owned.with(axis, owned.low(axis) - depth, owned.low(axis)));
    faces.push_back(owned.with(axis, owned.high(axis), owned.high(axis) + depth));
  }
  return faces;
}

/// The offsets of the copies of the mesh that a region touches.
template <int D>
std::vector<ExtentOf<D>> periodic_images(const BoxOf<D>& region, const ExtentOf<D>& cells,
                                         PeriodicityOf<D> periodic) {
  std::vector<ExtentOf<D>> images(1);
  for (int axis = D - 1; axis >= 0; --axis) {
    if (!periodic[axis]) continue;
    for (ExtentOf<D> image : std::exchange(images, {})) {
      image[axis] = round_down(region.low(axis), cells[axis]);
      for (; image[axis] < region.high(axis); image[axis] += cells[axis]) images.push_back(image);
    }
  }
  return images;
}

template <int D>
std::vector<Piece<D>> ghost_pieces(const PartitionOf<D>& partition, PeriodicityOf<D> periodic,
                                   int rank, int depth, Corners corners) {
  const ExtentOf<D> cells = partition.cells();
  std::vector<Piece<D>> pieces;
  for (const BoxOf<D>& region : ghost_regions(partition.box(rank), depth, corners)) {
    for (const ExtentOf<D>& offset : periodic_images(region, cells, periodic)) {
      const BoxOf<D> wrapped = region.relative_to(box_of(cells).moved(offset));
      for (const int owner : partition.owners(wrapped)) {
        const BoxOf<D> originals = wrapped.clipped_to(partition.box(owner));
        pieces.push_back({owner, originals.moved(offset), originals});
      }
    }
  }
  return pieces;
}

}  // namespace

template <int D>
RoutesOf<D> halo_routes(const PartitionOf<D>& partition, PeriodicityOf<D> periodic, int rank,
                        int depth, Corners corners) {
  const BoxOf<D> mine = partition.box(rank);
  RoutesOf<D> routes;
  std::set<int> peers;
  for (const Piece<D>& piece : ghost_pieces(partition, periodic, rank, depth, corners)) {
    routes.receives.push_back({piece.owner, piece.ghosts.relative_to(mine)});
    peers.insert(piece.owner);
  }
  std::stable_sort(routes.receives.begin(), routes.receives.end(),
                   [](const TransferOf<D>& a, const TransferOf<D>& b) { return a.peer < b.peer; });
  // Nearness is mutual: the ranks that need our cells are those whose cells we need.
  for (const int peer : peers) {
    for (const Piece<D>& piece : ghost_pieces(partition, periodic, peer, depth, corners)) {
      if (piece.owner == rank) routes.sends.push_back({peer, piece.originals.relative_to(mine)});
    }
  }
  return routes;
}

template <int D>
RoutesOf<D> loopback_routes(const ExtentOf<D>& cells, PeriodicityOf<D> periodic, int depth,
                            Corners corners) {
  RoutesOf<D> routes = halo_routes(PartitionOf<D>(cells, SplitOf<D>{}),
                                   from_3d<D>(Periodicity3{true, true, true}), 0, depth, corners);
  for (TransferOf<D>& receive : routes.receives) {
    for (int axis = 0; axis < D; ++axis) {
      const Index first = receive.cells.low(axis);
      if (!periodic[axis] && (first < 0 || first >= cells[axis])) receive.is_discarded = true;
    }
  }
  return routes;
}

template <int D>
RoutesOf<D> redistribution_routes(const PartitionOf<D>& from, const PartitionOf<D>& to, int rank,
                                  int depth) {
  const BoxOf<D> source = from.box(rank);
  const BoxOf<D> target = to.box(rank);
  RoutesOf<D> routes;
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

Routes offset_routes(const Partition& from, const Partition& to, int rank, const Extent& offset,
                     const std::vector<Box>& regions, int depth) {
  const auto source_of = [&](int sender) { return from.box(sender).shifted(-offset.x, -offset.y); };
  const auto add = [&](std::vector<Transfer>& list, int peer, int sender, int receiver,
                       const Box& mine) {
    if (to.box(receiver).empty()) return;
    const Box common = to.box(receiver).grown(depth).clipped_to(source_of(sender));
    for (const Box& region : regions) {
      const Box cells = region.clipped_to(common);
      if (!cells.empty()) list.push_back({peer, cells.relative_to(mine)});
    }
  };
  Routes routes;
  for (int peer = 0; peer < std::max(from.split().count(), to.split().count()); ++peer) {
    add(routes.sends, peer, rank, peer, source_of(rank));
    add(routes.receives, peer, peer, rank, to.box(rank));
  }
  return routes;
}

template RoutesOf<2> halo_routes(const Partition&, Periodicity, int, int, Corners);
template RoutesOf<2> loopback_routes(const Extent&, Periodicity, int, Corners);
template RoutesOf<2> redistribution_routes(const Partition&, const Partition&, int, int);
template RoutesOf<3> halo_routes(const Partition3&, Periodicity3, int, int, Corners);
template RoutesOf<3> loopback_routes(const Extent3&, Periodicity3, int, Corners);
template RoutesOf<3> redistribution_routes(const Partition3&, const Partition3&, int, int);

}  // namespace miniapp::halo

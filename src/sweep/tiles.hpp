#pragma once

#include <functional>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/sweep/tile.hpp"

namespace miniapp::sweep {

/// How to cut a region: into columns of this width, and this many bands of even height.
struct Cut {
  Index columns = 0;
  Index bands = 0;
  /// The tiles that run at once, if that matters. Bands are dropped until no further wave is needed
  /// for the extra tiles at the boundary.
  Index wave = 0;

  /// Cells cost more in a boundary tile: one that lacks this clearance, or has a ragged end.
  int column_multiple = 1;
  Tile clearance{};
  /// Boundary tiles are half as high, or else only so many columns wide.
  bool halves_boundary = false;
  Index boundary_columns = 0;
  /// Low boundary tiles come last, and count for less in a wave.
  bool defers_low_tiles = false;
};

/// How to cut a 3-D region: into columns of this width, and evenly into bands in y and layers in z.
struct Cut3 {
  Index columns = 0;
  Index bands = 0;
  Index layers = 0;
};

template <int D>
struct TilingOf {
  std::vector<TileOf<D>> tiles;
  /// So many tiles, at the front, need no cell from another rank, and overlap the exchange.
  int early = 0;
};

using Tiling = TilingOf<2>;

/// The ghost cells to compute. Tiles start at a multiple of `alignment`, even beyond the boundary.
struct Margin {
  int layers = 0;
  int alignment = 1;
};

/// Covers the owned cells, and the part of the margin that lies within the mesh. With a `border`,
/// the tiles that are at least so far from all exchanged ghost cells come first.
Tiling tile_subdomain(const Decomposition& decomposition, Margin margin, int border,
                      const std::function<Cut(const Box&)>& cut_of);
TilingOf<3> tile_subdomain(const Decomposition3& decomposition, int border,
                           const std::function<Cut3(const Box3&)>& cut_of);

/// The mesh in local indices. Where it is periodic, it reaches far beyond any ghost cell.
Tile boundary_of(const Decomposition& decomposition);
Tile3 boundary_of(const Decomposition3& decomposition);
inline Tile walls_of(const Decomposition& decomposition) { return boundary_of(decomposition); }

Frame frame_of(const Decomposition& decomposition);
Frame3 frame_of(const Decomposition3& decomposition);

}  // namespace miniapp::sweep

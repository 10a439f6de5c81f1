#pragma once

#include <functional>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"

namespace miniapp::sweep {

/// The cells [x0, x1) × [y0, y1), in local indices.
struct Tile {
  int x0 = 0;
  int x1 = 0;
  int y0 = 0;
  int y1 = 0;

  [[nodiscard]] constexpr bool empty() const { return x0 >= x1 || y0 >= y1; }
};

constexpr Tile tile_of(const Box& box) {
  return {static_cast<int>(box.x0), static_cast<int>(box.x1), static_cast<int>(box.y0),
          static_cast<int>(box.y1)};
}

/// Whether a tile keeps at least these four distances from the sides of the mesh.
constexpr bool is_clear(const Tile& tile, const Tile& walls, const Tile& clearance) {
  return tile.x0 >= walls.x0 + clearance.x0 && tile.x1 <= walls.x1 - clearance.x1 &&
         tile.y0 >= walls.y0 + clearance.y0 && tile.y1 <= walls.y1 - clearance.y1;
}

/// Tiles start at multiples of this, or of their own width.
inline constexpr int tile_alignment = 16;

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
};

struct Tiling {
  std::vector<Tile> tiles;
  /// So many tiles, at the front, need no cell from another rank, and overlap the exchange.
  int early = 0;
};

/// The ghost cells to compute. Tiles start at a multiple of `alignment`, even beyond the boundary.
struct Margin {
  int layers = 0;
  int alignment = 1;
};

/// Covers the owned cells, and the part of the margin that lies within the mesh. With a `border`,
/// the tiles that are at least so far from all exchanged ghost cells come first.
Tiling tile_subdomain(const Decomposition& decomposition, Margin margin, int border,
                      const std::function<Cut(const Box&)>& cut_of);

/// The mesh in local indices. Where it is periodic, it reaches far beyond any ghost cell.
Tile walls_of(const Decomposition& decomposition);

}  // namespace miniapp::sweep

#pragma once

#include <functional>
#include <vector>

#include "core/decomposition.hpp"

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

/// Tiles start at multiples of this, or of their own width.
inline constexpr int tile_alignment = 16;

/// How to cut a region: into columns of this width, and this many bands of even height.
struct Cut {
  Index columns = 0;
  Index bands = 0;
  /// Halves the tiles along the region's rim, where walls and ragged ends make cells cost more.
  bool halves_rim = false;
  /// Starts those tiles first, so that they do not finish last where tiles outnumber the workers.
  bool rim_first = false;
};

struct Tiling {
  std::vector<Tile> tiles;
  /// So many tiles, at the front, need no cell from another rank, and overlap the exchange.
  int early = 0;
};

/// Covers the owned cells, and `margin` ghost cells around them that lie within the mesh. With a
/// `border`, the tiles that are at least so far from all exchanged ghost cells come first.
Tiling tile_subdomain(const Decomposition& decomposition, int margin, int border,
                      const std::function<Cut(const Box&)>& cut_of);

/// The mesh in local indices. Where it is periodic, it reaches far beyond any ghost cell.
Tile walls_of(const Decomposition& decomposition);

}  // namespace miniapp::sweep

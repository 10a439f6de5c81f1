#pragma once

#include "miniapp/detail/core/mesh/box.hpp"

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
constexpr bool is_clear(const Tile& tile, const Tile& boundary, const Tile& clearance) {
  return tile.x0 >= boundary.x0 + clearance.x0 && tile.x1 <= boundary.x1 - clearance.x1 &&
         tile.y0 >= boundary.y0 + clearance.y0 && tile.y1 <= boundary.y1 - clearance.y1;
}

/// Tiles start at multiples of this, or of their own width. It is an AVX-512 vector of floats.
inline constexpr int tile_alignment = 16;

}  // namespace miniapp::sweep

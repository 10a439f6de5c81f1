#pragma once

#include <type_traits>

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

/// The cells [x0, x1) × [y0, y1) × [z0, z1), in local indices.
struct Tile3 {
  int x0 = 0;
  int x1 = 0;
  int y0 = 0;
  int y1 = 0;
  int z0 = 0;
  int z1 = 0;

  [[nodiscard]] constexpr bool empty() const { return x0 >= x1 || y0 >= y1 || z0 >= z1; }
};

constexpr Tile3 tile3_of(const Box3& box) {
  return {static_cast<int>(box.x0), static_cast<int>(box.x1), static_cast<int>(box.y0),
          static_cast<int>(box.y1), static_cast<int>(box.z0), static_cast<int>(box.z1)};
}

template <int D>
using TileOf = std::conditional_t<D == 3, Tile3, Tile>;

/// Where a subdomain lies in the mesh.
struct Frame {
  Tile boundary;
  int global_x0 = 0;
  int global_y0 = 0;
  /// The extent of the owned cells.
  int width = 0;
  int height = 0;
};

struct Frame3 {
  Tile3 boundary;
  int global_x0 = 0;
  int global_y0 = 0;
  int global_z0 = 0;
};

template <int D>
using FrameOf = std::conditional_t<D == 3, Frame3, Frame>;

/// Whether a tile keeps at least these four distances from the sides of the mesh.
constexpr bool is_clear(const Tile& tile, const Tile& boundary, const Tile& clearance) {
  return tile.x0 >= boundary.x0 + clearance.x0 && tile.x1 <= boundary.x1 - clearance.x1 &&
         tile.y0 >= boundary.y0 + clearance.y0 && tile.y1 <= boundary.y1 - clearance.y1;
}

/// Tiles start at multiples of this, or of their own width. It is an AVX-512 vector of floats.
inline constexpr int tile_alignment = 16;

}  // namespace miniapp::sweep

#pragma once

// The neighbours that a stage reads.

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>

namespace miniapp::sweep {

/// Radius 4 serves central differences of the eighth order.
inline constexpr int most_radius = 4;

/// The nearest neighbours in a plane, as bits. South is y − 1.
enum Reach : unsigned {
  south_west = 1 << 0,
  south = 1 << 1,
  south_east = 1 << 2,
  west = 1 << 3,
  east = 1 << 5,
  north_west = 1 << 6,
  north = 1 << 7,
  north_east = 1 << 8,
  cross = south | west | east | north,
  diagonals = south_west | south_east | north_west | north_east,
};

constexpr unsigned neighbour_bit(int dx, int dy) { return 1U << (3 * (dy + 1) + dx + 1); }

/// A number of cells on each side of a cell or a tile.
struct Widths {
  int west = 0;
  int east = 0;
  int south = 0;
  int north = 0;
  int below = 0;
  int above = 0;

  constexpr Widths operator+(const Widths& other) const {
    return {west + other.west,   east + other.east,   south + other.south,
            north + other.north, below + other.below, above + other.above};
  }
  constexpr void cover(const Widths& other) {
    *this = {std::max(west, other.west),   std::max(east, other.east),
             std::max(south, other.south), std::max(north, other.north),
             std::max(below, other.below), std::max(above, other.above)};
  }
  [[nodiscard]] constexpr int widest() const {
    return std::max({west, east, south, north, below, above});
  }
};

using Rim = Widths;

/// A set of offsets from a cell. The cell itself is never a member.
class Stencil {
public:
  /// `Stencil{}` is empty. GCC 12 cannot read a constexpr array of stencils unless this is trivial.
  Stencil() = default;
  /// Converts from the bits of `Reach`.
  constexpr Stencil(unsigned nearest) : rows_{}, widths_{}, lead_(0), has_diagonals_(false) {
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        if ((nearest & neighbour_bit(dx, dy)) != 0) add(dx, dy);
      }
    }
  }

  constexpr void add(int dx, int dy, int dz = 0) {
    if (!is_in_range(dx, dy, dz)) throw std::out_of_range("a stencil's radius is at most 4");
    const int axes = (dx != 0 ? 1 : 0) + (dy != 0 ? 1 : 0) + (dz != 0 ? 1 : 0);
    if (axes > 0) rows_[row_of(dy, dz)] |= 1U << (dx + most_radius);
    cover({-dx, dx, -dy, dy, -dz, dz});
    lead_ = std::max(lead_, dz + (dy != 0 ? 1 : 0));
    has_diagonals_ = has_diagonals_ || axes > 1;
  }

  friend constexpr Stencil operator|(Stencil one, const Stencil& other) {
    for (int k = 0; k < side * side; ++k) one.rows_[k] |= other.rows_[k];
    one.lead_ = std::max(one.lead_, other.lead_);
    one.cover(other.widths_);
    one.has_diagonals_ = one.has_diagonals_ || other.has_diagonals_;
    return one;
  }

  [[nodiscard]] constexpr bool contains(int dx, int dy, int dz = 0) const {
    return is_in_range(dx, dy, dz) && (rows_[row_of(dy, dz)] >> (dx + most_radius) & 1U) != 0;
  }
  [[nodiscard]] constexpr Widths widths() const {
    return {widths_[0], widths_[1], widths_[2], widths_[3], widths_[4], widths_[5]};
  }
  /// The planes by which a field must be ahead of a stage that reads these neighbours, in 3-D.
  /// Other rows take one more, since on a GPU they arrive from other warps a step later.
  [[nodiscard]] constexpr int lead() const { return lead_; }
  [[nodiscard]] constexpr int radius() const { return widths().widest(); }
  [[nodiscard]] constexpr bool empty() const { return radius() == 0; }
  [[nodiscard]] constexpr bool has_diagonals() const { return has_diagonals_; }

private:
  static constexpr int side = 2 * most_radius + 1;

  static constexpr bool is_in_range(int dx, int dy, int dz) {
    return dx >= -most_radius && dx <= most_radius && dy >= -most_radius && dy <= most_radius &&
           dz >= -most_radius && dz <= most_radius;
  }
  static constexpr int row_of(int dy, int dz) {
    return (dz + most_radius) * side + dy + most_radius;
  }
  constexpr void cover(const std::array<int, 6>& widths) {
    for (int k = 0; k < 6; ++k) widths_[k] = std::max(widths_[k], widths[k]);
  }

  std::array<std::uint16_t, side * side> rows_;
  std::array<int, 6> widths_;
  int lead_;
  bool has_diagonals_;
};

/// The one neighbour at (x + dx, y + dy, z + dz).
constexpr Stencil offset(int dx, int dy, int dz = 0) {
  Stencil stencil{};
  stencil.add(dx, dy, dz);
  return stencil;
}

/// The neighbours along x and y, up to the radius.
constexpr Stencil star(int radius) {
  Stencil stencil{};
  for (int d = -radius; d <= radius; ++d) {
    stencil.add(d, 0);
    stencil.add(0, d);
  }
  return stencil;
}

/// All neighbours up to the radius in x and in y.
constexpr Stencil square(int radius) {
  Stencil stencil{};
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) stencil.add(dx, dy);
  }
  return stencil;
}

/// The neighbours along all three axes, up to the radius.
constexpr Stencil star3(int radius) {
  Stencil stencil = star(radius);
  for (int dz = -radius; dz <= radius; ++dz) stencil.add(0, 0, dz);
  return stencil;
}

/// All neighbours up to the radius in x, in y and in z.
constexpr Stencil cube(int radius) {
  Stencil stencil{};
  for (int dz = -radius; dz <= radius; ++dz) {
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) stencil.add(dx, dy, dz);
    }
  }
  return stencil;
}

inline constexpr Stencil below = offset(0, 0, -1);
inline constexpr Stencil above = offset(0, 0, 1);
/// The six cells that share a face with a cell.
inline constexpr Stencil faces = star3(1);

}  // namespace miniapp::sweep

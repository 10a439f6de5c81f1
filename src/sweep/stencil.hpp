#pragma once

// The neighbours that a stage reads.

#include <algorithm>
#include <array>
#include <stdexcept>

namespace miniapp::sweep {

/// Radius 4 serves central differences of the eighth order.
inline constexpr int most_radius = 4;

/// The nearest neighbours, as bits. South is y − 1.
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

  constexpr Widths operator+(const Widths& other) const {
    return {west + other.west, east + other.east, south + other.south, north + other.north};
  }
  constexpr void cover(const Widths& other) {
    *this = {std::max(west, other.west), std::max(east, other.east), std::max(south, other.south),
             std::max(north, other.north)};
  }
  [[nodiscard]] constexpr int widest() const { return std::max({west, east, south, north}); }
};

using Rim = Widths;

/// A set of offsets from a cell. The cell itself is never a member.
class Stencil {
public:
  /// `Stencil{}` is empty. GCC 12 cannot read a constexpr array of stencils unless this is trivial.
  Stencil() = default;
  /// Converts from the bits of `Reach`.
  constexpr Stencil(unsigned nearest) : rows_{}, widths_{}, has_diagonals_(false) {
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        if ((nearest & neighbour_bit(dx, dy)) != 0) add(dx, dy);
      }
    }
  }

  constexpr void add(int dx, int dy) {
    if (std::max({dx, -dx, dy, -dy}) > most_radius) {
      throw std::out_of_range("a stencil's radius is at most 4");
    }
    if (dx != 0 || dy != 0) rows_[dy + most_radius] |= 1U << (dx + most_radius);
    cover({-dx, dx, -dy, dy});
    has_diagonals_ = has_diagonals_ || (dx != 0 && dy != 0);
  }

  friend constexpr Stencil operator|(Stencil one, const Stencil& other) {
    for (int k = 0; k <= 2 * most_radius; ++k) one.rows_[k] |= other.rows_[k];
    one.cover(other.widths_);
    one.has_diagonals_ = one.has_diagonals_ || other.has_diagonals_;
    return one;
  }

  [[nodiscard]] constexpr bool contains(int dx, int dy) const {
    return dx >= -most_radius && dx <= most_radius && dy >= -most_radius && dy <= most_radius &&
           (rows_[dy + most_radius] >> (dx + most_radius) & 1U) != 0;
  }
  [[nodiscard]] constexpr Widths widths() const {
    return {widths_[0], widths_[1], widths_[2], widths_[3]};
  }
  [[nodiscard]] constexpr int radius() const { return widths().widest(); }
  [[nodiscard]] constexpr bool empty() const { return radius() == 0; }
  [[nodiscard]] constexpr bool has_diagonals() const { return has_diagonals_; }

private:
  constexpr void cover(const std::array<int, 4>& widths) {
    for (int side = 0; side < 4; ++side) widths_[side] = std::max(widths_[side], widths[side]);
  }

  std::array<unsigned, 2 * most_radius + 1> rows_;
  std::array<int, 4> widths_;
  bool has_diagonals_;
};

/// The one neighbour at (x + dx, y + dy).
constexpr Stencil offset(int dx, int dy) {
  Stencil stencil{};
  stencil.add(dx, dy);
  return stencil;
}

/// The neighbours along both axes, up to the radius.
constexpr Stencil star(int radius) {
  Stencil stencil{};
  for (int d = -radius; d <= radius; ++d) stencil = stencil | offset(d, 0) | offset(0, d);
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

}  // namespace miniapp::sweep

#pragma once

#include <algorithm>
#include <cstdint>

namespace miniapp {

/// Global indices and sizes. Indices within one rank's subdomain are `int`.
using Index = std::int64_t;

/// The most cells along one side of a mesh, so that any one coordinate fits an `int`.
inline constexpr Index longest_side = 500'000'000;

struct Extent {
  Index x = 0;
  Index y = 0;
  constexpr bool operator==(const Extent&) const = default;
};

/// The cells [x0, x1) × [y0, y1).
struct Box {
  Index x0 = 0;
  Index x1 = 0;
  Index y0 = 0;
  Index y1 = 0;

  [[nodiscard]] constexpr Index width() const { return std::max<Index>(x1 - x0, 0); }
  [[nodiscard]] constexpr Index height() const { return std::max<Index>(y1 - y0, 0); }
  [[nodiscard]] constexpr Index cells() const { return width() * height(); }
  [[nodiscard]] constexpr bool empty() const { return cells() == 0; }
  [[nodiscard]] constexpr bool contains(Index x, Index y) const {
    return x >= x0 && x < x1 && y >= y0 && y < y1;
  }
  [[nodiscard]] constexpr Box grown(Index margin) const {
    return {x0 - margin, x1 + margin, y0 - margin, y1 + margin};
  }
  [[nodiscard]] constexpr Box shifted(Index dx, Index dy) const {
    return {x0 + dx, x1 + dx, y0 + dy, y1 + dy};
  }
  /// The same cells in the coordinates of a subdomain, whose first cell is (0, 0).
  [[nodiscard]] constexpr Box relative_to(const Box& subdomain) const {
    return shifted(-subdomain.x0, -subdomain.y0);
  }
  [[nodiscard]] constexpr Box clipped_to(const Box& other) const {
    return {std::max(x0, other.x0), std::min(x1, other.x1), std::max(y0, other.y0),
            std::min(y1, other.y1)};
  }
  constexpr bool operator==(const Box&) const = default;
};

constexpr Box box_of(const Extent& cells) { return {0, cells.x, 0, cells.y}; }

/// Division that rounds down for negative numerators too.
template <class Integer>
constexpr Integer floor_divide(Integer value, Integer divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <class Integer>
constexpr Integer ceil_divide(Integer value, Integer divisor) {
  return floor_divide(value + divisor - 1, divisor);
}

template <class Integer>
constexpr Integer round_down(Integer value, Integer multiple) {
  return floor_divide(value, multiple) * multiple;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return ceil_divide(value, multiple) * multiple;
}

}  // namespace miniapp

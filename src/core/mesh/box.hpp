#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace miniapp {

/// Global indices and sizes. Indices within one rank's subdomain are `int`.
using Index = std::int64_t;

/// The most cells along one side of a mesh, so that any one coordinate fits an `int`.
inline constexpr Index longest_side = 500'000'000;

/// The size of a mesh in D = 2 or 3 dimensions. Wherever axes have numbers, x is axis 0.
template <int D>
struct ExtentOf;

template <>
struct ExtentOf<2> {
  Index x = 0;
  Index y = 0;

  constexpr Index& operator[](int axis) { return axis == 0 ? x : y; }
  constexpr Index operator[](int axis) const { return axis == 0 ? x : y; }
  [[nodiscard]] constexpr Index count() const { return x * y; }
  constexpr bool operator==(const ExtentOf&) const = default;
};

template <>
struct ExtentOf<3> {
  Index x = 0;
  Index y = 0;
  Index z = 0;

  constexpr Index& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr Index operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  [[nodiscard]] constexpr Index count() const { return x * y * z; }
  constexpr bool operator==(const ExtentOf&) const = default;
};

using Extent = ExtentOf<2>;
using Extent3 = ExtentOf<3>;

template <int D>
struct BoxOf;

/// The cells [x0, x1) × [y0, y1).
template <>
struct BoxOf<2> {
  Index x0 = 0;
  Index x1 = 0;
  Index y0 = 0;
  Index y1 = 0;

  constexpr Index& low(int axis) { return axis == 0 ? x0 : y0; }
  constexpr Index& high(int axis) { return axis == 0 ? x1 : y1; }
  [[nodiscard]] constexpr Index low(int axis) const { return axis == 0 ? x0 : y0; }
  [[nodiscard]] constexpr Index high(int axis) const { return axis == 0 ? x1 : y1; }

  [[nodiscard]] constexpr Index width() const { return std::max<Index>(x1 - x0, 0); }
  [[nodiscard]] constexpr Index height() const { return std::max<Index>(y1 - y0, 0); }
  [[nodiscard]] static constexpr Index depth() { return 1; }
  [[nodiscard]] constexpr Extent extent() const { return {width(), height()}; }
  [[nodiscard]] constexpr Index size(int axis) const { return extent()[axis]; }
  [[nodiscard]] constexpr Index cells() const { return width() * height(); }
  [[nodiscard]] constexpr bool empty() const { return cells() == 0; }
  [[nodiscard]] constexpr bool contains(Index x, Index y, Index /*z*/ = 0) const {
    return x >= x0 && x < x1 && y >= y0 && y < y1;
  }
  [[nodiscard]] constexpr BoxOf grown(Index margin) const {
    return {x0 - margin, x1 + margin, y0 - margin, y1 + margin};
  }
  [[nodiscard]] constexpr BoxOf shifted(Index dx, Index dy) const {
    return {x0 + dx, x1 + dx, y0 + dy, y1 + dy};
  }
  [[nodiscard]] constexpr BoxOf moved(const Extent& by) const { return shifted(by.x, by.y); }
  /// The same box with another range along one axis.
  [[nodiscard]] constexpr BoxOf with(int axis, Index first, Index end) const {
    return axis == 0 ? BoxOf{first, end, y0, y1} : BoxOf{x0, x1, first, end};
  }
  /// The same cells in the coordinates of a subdomain, whose first cell is (0, 0).
  [[nodiscard]] constexpr BoxOf relative_to(const BoxOf& subdomain) const {
    return shifted(-subdomain.x0, -subdomain.y0);
  }
  [[nodiscard]] constexpr BoxOf clipped_to(const BoxOf& other) const {
    return {std::max(x0, other.x0), std::min(x1, other.x1), std::max(y0, other.y0),
            std::min(y1, other.y1)};
  }
  constexpr bool operator==(const BoxOf&) const = default;
};

/// The cells [x0, x1) × [y0, y1) × [z0, z1), with the functions of a 2-D box.
template <>
struct BoxOf<3> {
  Index x0 = 0;
  Index x1 = 0;
  Index y0 = 0;
  Index y1 = 0;
  Index z0 = 0;
  Index z1 = 0;

  constexpr Index& low(int axis) { return axis == 0 ? x0 : axis == 1 ? y0 : z0; }
  constexpr Index& high(int axis) { return axis == 0 ? x1 : axis == 1 ? y1 : z1; }
  [[nodiscard]] constexpr Index low(int axis) const { return Extent3{x0, y0, z0}[axis]; }
  [[nodiscard]] constexpr Index high(int axis) const { return Extent3{x1, y1, z1}[axis]; }

  [[nodiscard]] constexpr Index width() const { return std::max<Index>(x1 - x0, 0); }
  [[nodiscard]] constexpr Index height() const { return std::max<Index>(y1 - y0, 0); }
  [[nodiscard]] constexpr Index depth() const { return std::max<Index>(z1 - z0, 0); }
  [[nodiscard]] constexpr Extent3 extent() const { return {width(), height(), depth()}; }
  [[nodiscard]] constexpr Index size(int axis) const { return extent()[axis]; }
  [[nodiscard]] constexpr Index cells() const { return extent().count(); }
  [[nodiscard]] constexpr bool empty() const { return x1 <= x0 || y1 <= y0 || z1 <= z0; }
  [[nodiscard]] constexpr bool contains(Index x, Index y, Index z) const {
    return x >= x0 && x < x1 && y >= y0 && y < y1 && z >= z0 && z < z1;
  }
  [[nodiscard]] constexpr BoxOf grown(Index margin) const {
    return {x0 - margin, x1 + margin, y0 - margin, y1 + margin, z0 - margin, z1 + margin};
  }
  [[nodiscard]] constexpr BoxOf shifted(Index dx, Index dy, Index dz) const {
    return {x0 + dx, x1 + dx, y0 + dy, y1 + dy, z0 + dz, z1 + dz};
  }
  [[nodiscard]] constexpr BoxOf moved(const Extent3& by) const { return shifted(by.x, by.y, by.z); }
  [[nodiscard]] constexpr BoxOf with(int axis, Index first, Index end) const {
    BoxOf changed = *this;
    changed.low(axis) = first;
    changed.high(axis) = end;
    return changed;
  }
  [[nodiscard]] constexpr BoxOf relative_to(const BoxOf& subdomain) const {
    return shifted(-subdomain.x0, -subdomain.y0, -subdomain.z0);
  }
  [[nodiscard]] constexpr BoxOf clipped_to(const BoxOf& other) const {
    return {std::max(x0, other.x0), std::min(x1, other.x1), std::max(y0, other.y0),
            std::min(y1, other.y1), std::max(z0, other.z0), std::min(z1, other.z1)};
  }
  constexpr bool operator==(const BoxOf&) const = default;
};

using Box = BoxOf<2>;
using Box3 = BoxOf<3>;

// Here and elsewhere, D defaults to 2 so that an argument in braces is taken as 2-D.
template <int D = 2>
constexpr BoxOf<D> box_of(const ExtentOf<D>& cells) {
  BoxOf<D> box;
  for (int axis = 0; axis < D; ++axis) box.high(axis) = cells[axis];
  return box;
}

/// A 2-D mesh is the plane z = 0 of a 3-D one, which lets one implementation serve both.
constexpr Extent3 to_3d(const Extent& cells) { return {cells.x, cells.y, 1}; }
constexpr Extent3 to_3d(const Extent3& cells) { return cells; }
constexpr Box3 to_3d(const Box& box) { return {box.x0, box.x1, box.y0, box.y1, 0, 1}; }
constexpr Box3 to_3d(const Box3& box) { return box; }

/// Undoes `to_3d` for an extent, a split or a periodicity: for D = 2 it drops z.
template <int D, template <int> class PerAxis>
constexpr PerAxis<D> from_3d(const PerAxis<3>& values) {
  PerAxis<D> kept;
  for (int axis = 0; axis < D; ++axis) kept[axis] = values[axis];
  return kept;
}

template <int D>
constexpr BoxOf<D> from_3d(const Box3& box) {
  BoxOf<D> kept;
  for (int axis = 0; axis < D; ++axis) kept = kept.with(axis, box.low(axis), box.high(axis));
  return kept;
}

/// Disjoint boxes that cover what `outer` has around `inner`, two for each axis. Some may be empty.
template <int D>
std::vector<BoxOf<D>> shell_between(const BoxOf<D>& inner, BoxOf<D> outer) {
  std::vector<BoxOf<D>> parts;
  for (int axis = D - 1; axis >= 0; --axis) {
    parts.push_back(outer.with(axis, outer.low(axis), inner.low(axis)));
    parts.push_back(outer.with(axis, inner.high(axis), outer.high(axis)));
    outer = outer.with(axis, inner.low(axis), inner.high(axis));
  }
  return parts;
}

/// Calls visit(y, z) for each row of a box, on the host and in the order of memory.
template <class Visit>
void for_each_row(const Box3& box, const Visit& visit) {
  if (box.empty()) return;
  for (Index z = box.z0; z < box.z1; ++z) {
    for (Index y = box.y0; y < box.y1; ++y) visit(y, z);
  }
}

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

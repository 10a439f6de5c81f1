#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

/// As in TeaLeaf, a shape's bounds move inwards by a hundredth of a cell, so that it does not cover
/// a cell that it merely touches.
double inset(const Spacing& cells) { return cells.width / 100; }

/// The cells along one axis that a shape can reach, as the first and one past the last.
std::pair<Index, Index> reach(const Shape& shape, double low, double high, const Spacing& cells,
                              Index count) {
  const auto between = [&](const auto& has_begun, const auto& has_ended) {
    return std::pair{first_where(count, has_begun), first_where(count, has_ended)};
  };
  switch (shape.geometry) {
    case Geometry::rectangle:
      return between([&](Index k) { return cells.vertex(k + 1) >= low; },
                     [&](Index k) { return cells.vertex(k) >= high; });
    case Geometry::circle:
      return between([&](Index k) { return cells.centre(k) - low >= -shape.radius; },
                     [&](Index k) { return cells.centre(k) - low > shape.radius; });
    case Geometry::point:
      return between([&](Index k) { return cells.vertex(k) >= low; },
                     [&](Index k) { return cells.vertex(k) > low; });
    default: return {0, count};
  }
}

}  // namespace

CellMask::CellMask(const Shape& shape, const UniformGrid& grid)
    : axes_(grid.axes), is_round_(shape.geometry == Geometry::circle), radius_(shape.radius) {
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Spacing& cells = axes_.at(axis);
    corner_.at(axis) = shape.low.at(axis) + inset(cells);
    const auto [first, end] =
        reach(shape, corner_.at(axis), shape.high.at(axis) - inset(cells), cells, grid.cells[axis]);
    box_ = box_.with(axis, first, end);
  }
}

bool CellMask::paints_nothing() const {
  if (box_.empty()) return true;
  // If a circle covers any cell, it covers the one that is nearest to its centre.
  const auto nearest = [&](int axis) {
    const auto offset = [&](Index k) { return axes_.at(axis).centre(k) - corner_.at(axis); };
    const Index after = first_where(box_.high(axis) - 1, [&](Index k) { return offset(k) >= 0; });
    const Index before = std::max(after - 1, box_.low(axis));
    return std::abs(offset(before)) < std::abs(offset(after)) ? before : after;
  };
  return !covers(nearest(0), nearest(1), nearest(2));
}

}  // namespace miniapp::tealeaf

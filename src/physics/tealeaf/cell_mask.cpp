#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

/// Finds by bisection the first of 0 … count − 1 for which the test holds, or else count. The test
/// must hold for all later ones.
template <class Test>
Index first_where(Index count, const Test& holds) {
  Index low = 0;
  while (low < count) {
    const Index middle = (low + count) / 2;
    if (holds(middle)) {
      count = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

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

CellMask::CellMask(const Shape& shape, const Settings& settings)
    : x_(settings.x),
      y_(settings.y),
      is_circle_(shape.geometry == Geometry::circle),
      left_(shape.xmin + inset(x_)),
      bottom_(shape.ymin + inset(y_)),
      radius_(shape.radius) {
  const auto [x0, x1] = reach(shape, left_, shape.xmax - inset(x_), x_, settings.cells.x);
  const auto [y0, y1] = reach(shape, bottom_, shape.ymax - inset(y_), y_, settings.cells.y);
  box_ = {x0, x1, y0, y1};
}

bool CellMask::paints_nothing() const {
  if (box_.empty()) return true;
  // If a circle covers any cell, it covers one of the four around its centre.
  const Index east = first_where(box_.x1 - 1, [&](Index i) { return x_.centre(i) >= left_; });
  const Index north = first_where(box_.y1 - 1, [&](Index j) { return y_.centre(j) >= bottom_; });
  const Index west = std::max(east - 1, box_.x0);
  const Index south = std::max(north - 1, box_.y0);
  return !(covers(west, south) || covers(east, south) || covers(west, north) ||
           covers(east, north));
}

}  // namespace miniapp::tealeaf

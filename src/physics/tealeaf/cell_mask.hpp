#pragma once

#include <miniapp/mesh.hpp>

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Decides as TeaLeaf does which cells a state paints. Indices are global.
class CellMask {
public:
  CellMask(const Shape& shape, const Settings& settings);

  /// No cell outside it is painted.
  [[nodiscard]] const Box& box() const { return box_; }
  /// Tells whether a cell within the box is painted.
  [[nodiscard]] KOKKOS_FUNCTION bool covers(Index i, Index j) const {
    if (!is_circle_) return true;
    const double dx = x_.centre(i) - left_;
    const double dy = y_.centre(j) - bottom_;
    return math::sqrt(dx * dx + dy * dy) <= radius_;
  }
  [[nodiscard]] bool paints_nothing() const;

private:
  Spacing x_;
  Spacing y_;
  bool is_circle_;
  /// A rectangle's lower left corner, a circle's centre, or a point.
  double left_;
  double bottom_;
  double radius_;
  Box box_;
};

}  // namespace miniapp::tealeaf

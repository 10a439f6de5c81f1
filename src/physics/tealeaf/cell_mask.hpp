#pragma once

#include <miniapp/mesh.hpp>

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Decides as TeaLeaf does which cells a state paints. Indices are global.
class CellMask {
public:
  CellMask(const Shape& shape, const UniformGrid& grid);

  /// No cell outside it is painted.
  [[nodiscard]] const Box3& box() const { return box_; }
  /// Tells whether a cell within the box is painted.
  [[nodiscard]] KOKKOS_FUNCTION bool covers(Index i, Index j, Index k) const {
    if (!is_round_) return true;
    const double dx = axes_[0].centre(i) - corner_[0];
    const double dy = axes_[1].centre(j) - corner_[1];
    const double dz = axes_[2].centre(k) - corner_[2];
    return math::sqrt(dx * dx + dy * dy + dz * dz) <= radius_;
  }
  [[nodiscard]] bool paints_nothing() const;

private:
  std::array<Spacing, 3> axes_;
  bool is_round_;
  /// A rectangle's lowest corner, a circle's centre, or a point. In 2-D it lies midway in z.
  std::array<double, 3> corner_{0, 0, 0.5};
  double radius_;
  Box3 box_{0, 1, 0, 1, 0, 1};
};

}  // namespace miniapp::tealeaf

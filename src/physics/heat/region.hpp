#pragma once

#include <array>

#include <miniapp/plugin.hpp>

#include <miniapp/grid.hpp>

namespace miniapp::heat {

/// The cells of a state: those whose centres lie within its ranges and within its radius. Indices
/// are global.
class Region {
public:
  /// Refuses keys that contradict each other or the mesh.
  Region(const Parameters& state, const UniformGrid& grid);

  /// No cell outside it belongs to the region.
  [[nodiscard]] const Box3& box() const { return box_; }
  /// Tells whether a cell within the box belongs to the region. Kernels may call it.
  [[nodiscard]] constexpr bool covers(Index i, Index j, Index k) const {
    const double dx = offset(0, i);
    const double dy = offset(1, j);
    const double dz = offset(2, k);
    return dx * dx + dy * dy + dz * dz <= radius_ * radius_;
  }
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] bool is_whole_mesh() const { return is_whole_mesh_; }

private:
  [[nodiscard]] constexpr double offset(int axis, Index cell) const {
    return is_curved_[axis] ? axes_[axis].centre(cell) - centre_[axis] : 0;
  }
  void read_ranges(const Parameters& state, const UniformGrid& grid);
  void read_round_shape(const Parameters& state, const UniformGrid& grid);
  void clip(int axis, Index first, Index end);

  std::array<Spacing, 3> axes_;
  /// The axes that count in the distance from the centre.
  std::array<bool, 3> is_curved_{};
  std::array<double, 3> centre_{};
  double radius_ = 0;
  Box3 box_;
  bool is_whole_mesh_ = true;
};

}  // namespace miniapp::heat

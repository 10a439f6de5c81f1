#pragma once

#include <array>
#include <string>
#include <vector>

#include "miniapp/detail/core/case/parameters.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp {

inline constexpr std::array axis_names{"x", "y", "z"};

/// Equal cells along one axis.
struct Spacing {
  [[nodiscard]] constexpr double vertex(Index k) const {
    return first + width * static_cast<double>(k);
  }
  [[nodiscard]] constexpr double centre(Index k) const { return (vertex(k) + vertex(k + 1)) / 2; }

  double first = 0;
  double width = 1;
};

/// The mesh that the keys `mesh.cells`, `mesh.x`, `mesh.y` and `mesh.z` describe. In 2-D it is one
/// cell of unit width deep.
struct UniformGrid {
  /// An axis whose key is left out runs from 0 to `default_end`.
  UniformGrid(const Parameters& parameters, double default_end);

  [[nodiscard]] double count() const { return static_cast<double>(cells.count()); }
  [[nodiscard]] double cell_volume() const { return axes[0].width * axes[1].width * axes[2].width; }
  template <int D>
  [[nodiscard]] std::array<double, D> widths() const {
    std::array<double, D> all{};
    for (int axis = 0; axis < D; ++axis) all.at(axis) = axes.at(axis).width;
    return all;
  }
  /// Returns the axes of a field for output, the slowest first.
  [[nodiscard]] std::vector<Axis> output_axes(const std::string& units) const;
  /// Sets the keys of a mesh with `factor` times the cells, which keep their size, and returns
  /// them.
  Extent3 enlarge(Index factor, Setting& keys) const;

  int dimensions;
  Extent3 cells;
  std::array<Spacing, 3> axes{};
};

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

}  // namespace miniapp

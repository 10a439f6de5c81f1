#pragma once

// Numbers a nest's outer faces as its grid does, and finds the cells on both sides of each.

#include <miniapp/mesh.hpp>

#include "easywave/coast/boundary.hpp"

namespace miniapp::easywave::nests {

/// One face on the boundary of a box of cells.
struct RimFace {
  /// The faces are counted as in `coast::first_face`.
  KOKKOS_FORCEINLINE_FUNCTION RimFace(int number, int columns, int rows)
      : faces_x(number < 2 * rows) {
    const int count = faces_x ? rows : columns;
    const int in_pair = faces_x ? number : number - 2 * rows;
    const bool is_far = in_pair >= count;
    along = is_far ? in_pair - count : in_pair;
    across = is_far ? (faces_x ? columns : rows) - 1 : 0;
    outward = is_far ? 1 : -1;
  }

  /// These give the cell that lies so many cells outward of the one inside, and so many sideways.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int x(int out = 0, int aside = 0) const {
    return faces_x ? across + out * outward : along + aside;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int y(int out = 0, int aside = 0) const {
    return faces_x ? along + aside : across + out * outward;
  }
  /// Returns the parent's face of which this one is a part.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RimFace coarsened(int ratio) const {
    RimFace coarse = *this;
    coarse.along /= ratio;
    coarse.across /= ratio;
    return coarse;
  }

  /// It is on the west or the east side.
  bool faces_x;
  int along = 0;
  int across = 0;
  /// It is 1 on the east and north sides, and −1 on the others.
  int outward = 0;
};

constexpr Index rim_faces(const Extent& cells) { return 2 * (cells.x + cells.y); }

}  // namespace miniapp::easywave::nests

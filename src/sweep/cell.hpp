#pragma once

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::sweep {

/// What a stage sees of one cell. After inlining it is nothing but registers.
template <class Real, int Fields, int Sums, class RowConstants, class SweepConstants>
struct Cell {
  /// A field's value as the stages before this one left it. Neighbours that the stage has not
  /// declared are NaN. Past a wall, they are the ghost cells, which no sweep changes.
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int field, int dx = 0, int dy = 0) const {
    return values[field][dy + 1][dx + 1];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real west(int f) const { return (*this)(f, -1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real east(int f) const { return (*this)(f, 1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real south(int f) const { return (*this)(f, 0, -1); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real north(int f) const { return (*this)(f, 0, 1); }

  /// Takes effect after the stage. A field that is not set keeps its value.
  KOKKOS_FORCEINLINE_FUNCTION void set(int field, Real value) { results[field] = value; }
  /// Adds a·b to one of this sweep's sums, in which every cell of the mesh counts once.
  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, Real a, Real b = 1) {
    terms[sum] = multiply_add(a, b, terms[sum]);
  }

  /// Global indices. They stop at a wall, and count on past a periodic edge.
  int x;
  int y;
  Index sweep;
  /// False at a wall. Away from walls these cost nothing.
  bool has_west;
  bool has_east;
  bool has_south;
  bool has_north;
  /// Cells near a tile's rim are computed more than once. This is true for one of those times.
  bool owned;
  /// What the kernel's `row(y)` gives, if it has one.
  RowConstants row;
  /// And its `of_sweep(sweep)`.
  SweepConstants of_sweep;

  Real values[Fields][3][3];
  Real results[Fields];
  Real terms[Sums > 0 ? Sums : 1];
};

}  // namespace miniapp::sweep

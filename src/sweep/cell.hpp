#pragma once

#include <limits>
#include <type_traits>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/sweep/reductions.hpp"

namespace miniapp::sweep {

#ifdef MINIAPP_CHECKED
inline constexpr bool checks_cells = true;
#else
inline constexpr bool checks_cells = false;
#endif

/// What a stage has declared, for a checked build to hold it to.
template <int Fields, int Radius>
struct Permissions {
  /// Bit dx + Radius of reads[field][dy + Radius] is set for each offset that may be read.
  unsigned reads[Fields][2 * Radius + 1];
  unsigned writes;
  unsigned sums;
  unsigned maxima;
};

struct NoPermissions {};

/// What a stage sees of one cell. After inlining it is nothing but registers.
template <class Real, int Fields, int Reductions, class RowConstants, class SweepConstants,
          int Radius = 1, bool Checked = false>
struct Cell {
  static constexpr bool is_checked = Checked;

  /// A field's value as the stages before this one left it. Neighbours that the stage has not
  /// declared are NaN. Beyond the boundary, they are the ghost cells, which no sweep changes.
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int field, int dx = 0, int dy = 0) const {
    if constexpr (Checked) {
      if (field < 0 || field >= Fields) Kokkos::abort("a stage reads a field that has no role");
      if (dx < -Radius || dx > Radius || dy < -Radius || dy > Radius) {
        Kokkos::abort("a stage reads beyond the halo: declare the offset in Stage::reads");
      }
      require(may.reads[field][dy + Radius], dx + Radius,
              "a stage reads a neighbour that Stage::reads does not declare");
    }
    return values[field][dy + Radius][dx + Radius];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real west(int f) const { return (*this)(f, -1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real east(int f) const { return (*this)(f, 1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real south(int f) const { return (*this)(f, 0, -1); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real north(int f) const { return (*this)(f, 0, 1); }

  /// Takes effect after the stage. A field that is not set keeps its value.
  KOKKOS_FORCEINLINE_FUNCTION void set(int field, Real value) {
    if constexpr (Checked) {
      require(may.writes, field, "a stage sets a field that Stage::writes does not declare");
    }
    results[field] = value;
  }
  /// Adds a·b to one of this sweep's sums, in which every cell of the mesh counts once.
  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, Real a, Real b = 1) {
    if constexpr (Checked) {
      require(may.sums, sum, "a stage adds to a sum that Stage::adds_to does not declare");
    }
    terms[sum] = multiply_add(a, b, terms[sum]);
  }
  /// Raises one of this sweep's maxima to the value. A NaN makes the maximum NaN.
  KOKKOS_FORCEINLINE_FUNCTION void maximise(int maximum, Real value) {
    if constexpr (Checked) {
      require(may.maxima, maximum,
              "a stage raises a maximum that Stage::maximises does not declare");
    }
    terms[maximum] = larger_or_nan(terms[maximum], value);
  }

  /// Global indices. They stop at the boundary, and count on past a periodic edge.
  int x;
  int y;
  Index sweep;
  /// These are false at the boundary, and cost nothing in the interior variant.
  bool has_west;
  bool has_east;
  bool has_south;
  bool has_north;
  /// Cells where tiles overlap are computed more than once. This is true for one of those times.
  bool owned;
  /// What the kernel's `row(y)` gives, if it has one.
  RowConstants row;
  /// What the kernel's `of_sweep(sweep)` gives, if it has one.
  SweepConstants of_sweep;

  Real values[Fields][2 * Radius + 1][2 * Radius + 1];
  Real results[Fields];
  Real terms[Reductions > 0 ? Reductions : 1];
  std::conditional_t<Checked, Permissions<Fields, Radius>, NoPermissions> may;

private:
  KOKKOS_FORCEINLINE_FUNCTION static void require(unsigned declared, int bit, const char* message) {
    if (bit < 0 || bit >= std::numeric_limits<unsigned>::digits || (declared >> bit & 1U) == 0) {
      Kokkos::abort(message);
    }
  }
};

}  // namespace miniapp::sweep

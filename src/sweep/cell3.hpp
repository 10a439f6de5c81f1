#pragma once

// What a stage sees of one cell of a 3-D mesh, and how it is run on that cell.

#include <algorithm>
#include <limits>
#include <utility>

#include "miniapp/detail/sweep/reductions.hpp"
#include "miniapp/detail/sweep/taps.hpp"
#include "miniapp/detail/sweep/tile.hpp"
#include "miniapp/detail/sweep/unrolled.hpp"

namespace miniapp::sweep {

/// One number for each tap, also far beyond the greatest radius.
KOKKOS_FORCEINLINE_FUNCTION constexpr int key_of(Tap tap) {
  constexpr int base = 256;
  return ((tap.field * base + tap.dz) * base + tap.dy) * base + tap.dx;
}

/// Its members mean what those of `Cell` do. It holds only the declared values, since a full cube
/// of them has up to 729 for each field.
template <class Kernel, int StageNumber, class SweepConstants, bool Checked>
struct Cell3 {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr auto taps = taps_of<Kernel, StageNumber>();
  static constexpr int value_count = taps.size();

  /// The search costs nothing where the arguments are constants.
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
    const int place =
        place_of(key_of({field, dx, dy, dz}), std::make_integer_sequence<int, value_count>());
    require(field >= 0 && field < Is::fields, "a stage reads a field that has no role");
    require(place >= 0, "a stage reads a neighbour that Stage::reads does not declare");
    return place >= 0 ? values[place] : std::numeric_limits<Real>::quiet_NaN();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real west(int f) const { return (*this)(f, -1, 0, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real east(int f) const { return (*this)(f, 1, 0, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real south(int f) const { return (*this)(f, 0, -1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real north(int f) const { return (*this)(f, 0, 1, 0); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real below(int f) const { return (*this)(f, 0, 0, -1); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real above(int f) const { return (*this)(f, 0, 0, 1); }

  KOKKOS_FORCEINLINE_FUNCTION void set(int field, Real value) {
    require(has_bit(written, field), "a stage sets a field that Stage::writes does not declare");
    results[field] = value;
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, Real a, Real b = 1) {
    require(has_bit(added, sum), "a stage adds to a sum that Stage::adds_to does not declare");
    terms[sum] = multiply_add(a, b, terms[sum]);
  }
  KOKKOS_FORCEINLINE_FUNCTION void maximise(int maximum, Real value) {
    require(has_bit(maximised, maximum),
            "a stage raises a maximum that Stage::maximises does not declare");
    terms[maximum] = larger_or_nan(terms[maximum], value);
  }

  /// For the engines: beyond the boundary, evolving fields keep their values and scratch is 0.
  KOKKOS_FORCEINLINE_FUNCTION void keep_unless(bool inside) {
    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::is(F, Role::evolving)) results[F] = inside ? results[F] : values[F];
      if constexpr (Is::is(F, Role::scratch)) results[F] = inside ? results[F] : Real{0};
    });
  }

  int x;
  int y;
  int z;
  Index sweep;
  bool has_west;
  bool has_east;
  bool has_south;
  bool has_north;
  bool has_below;
  bool has_above;
  bool owned;
  SweepConstants of_sweep;

  Real values[value_count];
  Real results[Is::fields];
  Real terms[Is::reductions > 0 ? Is::reductions : 1];

private:
  static constexpr unsigned written = Kernel::stages[StageNumber].written;
  static constexpr unsigned added = Kernel::stages[StageNumber].added;
  static constexpr unsigned maximised = Kernel::stages[StageNumber].maximised;

  template <int N>
  static constexpr int key_at = key_of(taps[N]);

  /// It is −1 for a value that was not declared.
  template <int... N>
  KOKKOS_FORCEINLINE_FUNCTION static int place_of(int key,
                                                  std::integer_sequence<int, N...> /*all*/) {
    return (-1 + ... + (key == key_at<N> ? N + 1 : 0));
  }
  KOKKOS_FORCEINLINE_FUNCTION static bool has_bit(unsigned bits, int bit) {
    return bit >= 0 && bit < std::numeric_limits<unsigned>::digits && (bits >> bit & 1U) != 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION static void require([[maybe_unused]] bool holds,
                                                  [[maybe_unused]] const char* message) {
    if constexpr (Checked) {
      if (!holds) Kokkos::abort(message);
    }
  }
};

/// Runs one stage on the local cell (i, j, k). read<field, dx, dy, dz>() gives the stage's inputs.
/// The three flags say whether it can be near the boundary in x, in y and in z.
template <int StageNumber, bool NearBoundary, bool NearBoundaryRow = NearBoundary,
          bool NearBoundaryPlane = NearBoundaryRow, class Kernel, class AnyCell, class Read>
KOKKOS_FORCEINLINE_FUNCTION void update_cell(const Kernel& kernel, const Frame3& frame, int i,
                                             int j, int k, AnyCell& cell, const Read& read) {
  using Is = Traits<Kernel>;
  const Tile3& boundary = frame.boundary;
  const auto within = [](int n, int low, int high) { return std::min(std::max(n, low), high - 1); };
  cell.x = frame.global_x0 + (NearBoundary ? within(i, boundary.x0, boundary.x1) : i);
  cell.y = frame.global_y0 + (NearBoundaryRow ? within(j, boundary.y0, boundary.y1) : j);
  cell.z = frame.global_z0 + (NearBoundaryPlane ? within(k, boundary.z0, boundary.z1) : k);
  cell.has_west = !NearBoundary || i > boundary.x0;
  cell.has_east = !NearBoundary || i + 1 < boundary.x1;
  cell.has_south = !NearBoundaryRow || j > boundary.y0;
  cell.has_north = !NearBoundaryRow || j + 1 < boundary.y1;
  cell.has_below = !NearBoundaryPlane || k > boundary.z0;
  cell.has_above = !NearBoundaryPlane || k + 1 < boundary.z1;
  unrolled<AnyCell::value_count>([&]<int N>() {
    constexpr Tap tap = AnyCell::taps[N];
    cell.values[N] = read.template operator()<tap.field, tap.dx, tap.dy, tap.dz>();
  });
  unrolled<Is::fields>([&]<int F>() {
    constexpr int source = Is::source(StageNumber, F);
    cell.results[F] = cell.values[source < 0 ? F : source];
  });

  kernel.update(StageTag<StageNumber>(), cell);
}

}  // namespace miniapp::sweep

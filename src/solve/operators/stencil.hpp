#pragma once

// The five-point and seven-point stencils. Side 2a is the low side of axis a, and 2a + 1 the high.

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "miniapp/detail/solve/operators/lanes.hpp"

namespace miniapp::solve {

template <class Value, int D = 2>
struct Sides {
  constexpr Value operator[](int side) const {
    return side == 0 ? west : side == 1 ? east : side == 2 ? south : north;
  }

  Value west;
  Value east;
  Value south;
  Value north;
};

template <class Value>
struct Sides<Value, 3> {
  constexpr Value operator[](int side) const {
    return side < 4 ? Sides<Value>{west, east, south, north}[side] : side == 4 ? down : up;
  }

  Value west;
  Value east;
  Value south;
  Value north;
  Value down;
  Value up;
};

/// Returns `condition ? a : b`. On a CPU it works on the bits, since GCC would merge several such
/// choices into branches, and then not vectorise the loop.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real choose(bool condition, Real a, Real b = 0) {
#ifdef MINIAPP_GPU
  return condition ? a : b;
#else
  using Bits = std::conditional_t<sizeof(Real) == 8, std::int64_t, std::int32_t>;
  const Bits mask = -static_cast<Bits>(condition);
  return std::bit_cast<Real>((std::bit_cast<Bits>(a) & mask) | (std::bit_cast<Bits>(b) & ~mask));
#endif
}

/// Returns value(side) for each side.
template <class Value, int D, class Function>
KOKKOS_FORCEINLINE_FUNCTION Sides<Value, D> on_sides(const Function& value) {
  if constexpr (D == 3) {
    return {value(0), value(1), value(2), value(3), value(4), value(5)};
  } else {
    return {value(0), value(1), value(2), value(3)};
  }
}

/// Returns v in the neighbour that lies beyond a side of the cell.
template <class Values, class I>
KOKKOS_FORCEINLINE_FUNCTION auto beyond(int side, const Values& v, I i, int j, int k) {
  const auto step = [&](int axis) { return side / 2 != axis ? 0 : side % 2 == 0 ? -1 : 1; };
  return value_at(v, i + step(0), j + step(1), k + step(2));
}

/// A field in a cell and in its neighbours.
template <class Real, int D = 2>
struct Cross {
  Real centre;
  Sides<Real, D> around;
};

template <class Real, class Values>
KOKKOS_FORCEINLINE_FUNCTION Cross<Real> cross_at(const Values& v, int i, int j) {
  return {v(i, j), {v(i - 1, j), v(i + 1, j), v(i, j - 1), v(i, j + 1)}};
}

template <class Real, int D, class Values, class I>
KOKKOS_FORCEINLINE_FUNCTION Cross<Real, D> cross_at(const Values& v, I i, int j, int k) {
  if constexpr (D == 3) {
    return {value_at(v, i, j, k),
            {value_at(v, i - 1, j, k), value_at(v, i + 1, j, k), value_at(v, i, j - 1, k),
             value_at(v, i, j + 1, k), value_at(v, i, j, k - 1), value_at(v, i, j, k + 1)}};
  } else {
    return {value_at(v, i, j, k),
            {value_at(v, i - 1, j, k), value_at(v, i + 1, j, k), value_at(v, i, j - 1, k),
             value_at(v, i, j + 1, k)}};
  }
}

/// Returns the cross of a cell of a sweep.
template <int D = 2, class Cell>
KOKKOS_FORCEINLINE_FUNCTION auto cross_of(const Cell& cell, int field) {
  using Result = Cross<decltype(cell(field)), D>;
  if constexpr (D == 3) {
    return Result{cell(field),
                  {cell.west(field), cell.east(field), cell.south(field), cell.north(field),
                   cell.below(field), cell.above(field)}};
  } else {
    return Result{cell(field),
                  {cell.west(field), cell.east(field), cell.south(field), cell.north(field)}};
  }
}

/// Where the mesh ends, in local indices. A periodic axis has no end.
template <int D>
struct Domain {
  Domain() = default;
  explicit Domain(const DecompositionOf<D>& mesh) {
    constexpr int far = 1 << 30;
    const BoxOf<D> all = box_of(mesh.cells()).relative_to(mesh.owned());
    for (int axis = 0; axis < D; ++axis) {
      low[axis] = mesh.periodic[axis] ? -far : static_cast<int>(all.low(axis));
      high[axis] = mesh.periodic[axis] ? far : static_cast<int>(all.high(axis));
    }
  }

  /// Tells whether the cell has a neighbour on a side.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_open(int side, int i, int j, int k) const {
    const int axis = side / 2;
    const int place = axis == 0 ? i : axis == 1 ? j : k;
    return side % 2 == 0 ? place > low[axis] : place < high[axis] - 1;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sides<bool, D> open(int i, int j, int k) const {
    if constexpr (D == 3) {
      return {is_open(0, i, j, k), is_open(1, i, j, k), is_open(2, i, j, k),
              is_open(3, i, j, k), is_open(4, i, j, k), is_open(5, i, j, k)};
    } else {
      return {is_open(0, i, j, k), is_open(1, i, j, k), is_open(2, i, j, k), is_open(3, i, j, k)};
    }
  }

  int low[D];
  int high[D];
};

/// One cell's row of a matrix:  (A x)_P = m_P x_P + Σ_Q k_PQ (x_P − x_Q).
template <class Real, int D>
struct FaceRow {
  /// Returns b − A x. The sum is made of differences, since a diagonal in single precision would
  /// lose the mass beside large face weights.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real residual(Real b, const Cross<Real, D>& x) const {
    Real sum = multiply_add(-mass, x.centre, b);
    sum = multiply_add(-k.west, x.centre - x.around.west, sum);
    sum = multiply_add(k.east, x.around.east - x.centre, sum);
    sum = multiply_add(-k.south, x.centre - x.around.south, sum);
    sum = multiply_add(k.north, x.around.north - x.centre, sum);
    if constexpr (D == 3) {
      sum = multiply_add(-k.down, x.centre - x.around.down, sum);
      sum = multiply_add(k.up, x.around.up - x.centre, sum);
    }
    return sum;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real times(const Cross<Real, D>& x) const {
    return -residual(0, x);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real coupling() const {
    Real sum = (k.west + k.east) + (k.south + k.north);
    if constexpr (D == 3) sum += k.down + k.up;
    return sum;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real diagonal() const { return mass + coupling(); }

  Real mass;
  Sides<Real, D> k;
};

}  // namespace miniapp::solve

#pragma once

// The matrix of a backward Euler step, which every solver applies:
//
//     (A v)_P = v_P + Σ_Q k_PQ (v_P − v_Q),    k_PQ = ½ (c_P + c_Q) Δt / Δx²
//
// Face weights are worked out from the cells' conductivity c, so a kernel reads one array for them.

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

template <class Value>
struct Sides {
  Value west;
  Value east;
  Value south;
  Value north;
};

/// A field in a cell and in its four neighbours.
template <class Real>
struct Cross {
  Real centre;
  Sides<Real> around;
};

template <class Cell>
KOKKOS_FORCEINLINE_FUNCTION auto cross_of(const Cell& cell, int field) {
  return Cross<decltype(cell(field))>{
      cell(field), {cell.west(field), cell.east(field), cell.south(field), cell.north(field)}};
}

template <class Real, class Values>
KOKKOS_FORCEINLINE_FUNCTION Cross<Real> cross_at(const Values& v, int i, int j) {
  return {v(i, j), {v(i - 1, j), v(i + 1, j), v(i, j - 1), v(i, j + 1)}};
}

/// One cell's row of A.
template <class Real>
struct MatrixRowOf {
  /// Returns start + Σ k (v_Q − v_P). The sum is made of differences, so it is exactly zero where v
  /// is uniform.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real inflow(const Cross<Real>& v,
                                                        Real start = 0) const {
    const Real along_x = multiply_add(faces.east, v.around.east - v.centre,
                                      -(faces.west * (v.centre - v.around.west)));
    const Real along_y = multiply_add(faces.north, v.around.north - v.centre,
                                      -(faces.south * (v.centre - v.around.south)));
    return multiply_add(x_scale, along_x, multiply_add(y_scale, along_y, start));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real times(const Cross<Real>& v) const {
    return -inflow(v, -v.centre);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real residual(Real f, const Cross<Real>& u) const {
    return inflow(u, f - u.centre);
  }
  /// Returns the cell's term of ⟨v, A v⟩: v_P² + Σ k (v_Q − v_P)² over its east and north faces.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real energy(Real v, Real east, Real north) const {
    return multiply_add(x_scale * faces.east, (east - v) * (east - v),
                        multiply_add(y_scale * faces.north, (north - v) * (north - v), v * v));
  }
  /// Returns 1 + Σ k, plus any mirrored boundary faces. Only Jacobi and the preconditioners use it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real diagonal() const {
    return multiply_add(x_scale, faces.west + faces.east,
                        multiply_add(y_scale, faces.south + faces.north, 1 + mirrored));
  }

  /// A face holds c_P + c_Q, or 0 on the boundary, through which no heat flows.
  Sides<Real> faces;
  Real x_scale;
  Real y_scale;
  Real mirrored;
};

template <class Real>
struct OperatorOf {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRowOf<Real> row(const Cross<Real>& c,
                                                                  const Sides<bool>& open) const {
    const auto face = [&](bool is_open, Real other) { return is_open ? c.centre + other : Real{}; };
    const auto if_closed = [](bool is_open, Real scale) { return is_open ? Real{} : scale; };
    const Real boundary = if_closed(open.west, x_scale) + if_closed(open.east, x_scale) +
                          if_closed(open.south, y_scale) + if_closed(open.north, y_scale);
    return {{face(open.west, c.around.west), face(open.east, c.around.east),
             face(open.south, c.around.south), face(open.north, c.around.north)},
            x_scale,
            y_scale,
            boundary > 0 ? mirror * boundary * c.centre : Real{}};
  }

  /// Returns the row for a cell of a sweep.
  template <class Cell>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRowOf<Real> row(const Cell& cell,
                                                                  int conductivity) const {
    return row(cross_of(cell, conductivity),
               {cell.has_west, cell.has_east, cell.has_south, cell.has_north});
  }

  /// The scales are Δt / 2Δx² and Δt / 2Δy².
  Real x_scale;
  Real y_scale;
  /// This is 2 if a boundary face counts in the diagonal, as a face to the cell's mirror image, and
  /// otherwise 0.
  Real mirror;
};

using MatrixRow = MatrixRowOf<double>;
using Operator = OperatorOf<double>;

/// Joins the operator to its conductivities, for loops that are not sweeps.
struct Matrix {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRow row(int i, int j) const {
    return op.row(cross_at<double>(conductivity, i, j),
                  {i > domain.x0, i + 1 < domain.x1, j > domain.y0, j + 1 < domain.y1});
  }

  Operator op;
  Field<double> conductivity;
  sweep::Tile domain;
};

}  // namespace miniapp::tealeaf

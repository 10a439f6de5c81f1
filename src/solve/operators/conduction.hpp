#pragma once

// The matrix of a backward Euler step of conduction between insulated walls:
//
//     (A v)_P = v_P + Σ_Q k_PQ (v_P − v_Q),    k_PQ = ½ (c_P + c_Q) Δt / Δx²
//
// Face weights are worked out from the cells' conductivity c, so a kernel reads one array for them.

#include <array>
#include <cmath>

#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"

namespace miniapp::solve {

/// One cell's row of A.
template <class Real, int D = 2>
struct MatrixRowOf {
  /// Returns start + Σ k (v_Q − v_P). The sum is made of differences, so it is exactly zero where v
  /// is uniform.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real inflow(const Cross<Real, D>& v,
                                                        Real start = 0) const {
    const Real along_x = multiply_add(faces.east, v.around.east - v.centre,
                                      -(faces.west * (v.centre - v.around.west)));
    const Real along_y = multiply_add(faces.north, v.around.north - v.centre,
                                      -(faces.south * (v.centre - v.around.south)));
    if constexpr (D == 3) {
      const Real along_z = multiply_add(faces.up, v.around.up - v.centre,
                                        -(faces.down * (v.centre - v.around.down)));
      start = multiply_add(z_scale, along_z, start);
    }
    return multiply_add(x_scale, along_x, multiply_add(y_scale, along_y, start));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real times(const Cross<Real, D>& v) const {
    return -inflow(v, -v.centre);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real residual(Real f, const Cross<Real, D>& u) const {
    return inflow(u, f - u.centre);
  }
  /// Returns the cell's term of ⟨v, A v⟩ in 2-D: v_P² + Σ k (v_Q − v_P)² over two of its faces.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real energy(Real v, Real east, Real north) const {
    return multiply_add(x_scale * faces.east, (east - v) * (east - v),
                        multiply_add(y_scale * faces.north, (north - v) * (north - v), v * v));
  }
  /// Returns the same in 3-D, over the low faces, whose cells a pass has left behind.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real energy(Real v, Real west, Real south,
                                                        Real down) const {
    Real sum = multiply_add(z_scale * faces.down, (v - down) * (v - down), v * v);
    sum = multiply_add(y_scale * faces.south, (v - south) * (v - south), sum);
    return multiply_add(x_scale * faces.west, (v - west) * (v - west), sum);
  }
  /// Returns 1 + Σ k, plus any mirrored boundary faces. Only Jacobi and the preconditioners use it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real diagonal() const {
    Real start = 1 + mirrored;
    if constexpr (D == 3) start = multiply_add(z_scale, faces.down + faces.up, start);
    return multiply_add(x_scale, faces.west + faces.east,
                        multiply_add(y_scale, faces.south + faces.north, start));
  }

  /// A face holds c_P + c_Q, or 0 on the boundary, through which no heat flows.
  Sides<Real, D> faces;
  Real x_scale;
  Real y_scale;
  Real mirrored;
  Real z_scale;
};

template <class Real, int D = 2>
struct OperatorOf {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRowOf<Real, D> row(
      const Cross<Real, D>& c, const Sides<bool, D>& open) const {
    const auto face = [&](bool is_open, Real other) {
      return choose<Real>(is_open, c.centre + other);
    };
    const auto if_closed = [](bool is_open, Real scale) { return choose<Real>(is_open, 0, scale); };
    Sides<Real, D> faces;
    faces.west = face(open.west, c.around.west);
    faces.east = face(open.east, c.around.east);
    faces.south = face(open.south, c.around.south);
    faces.north = face(open.north, c.around.north);
    Real boundary = if_closed(open.west, x_scale) + if_closed(open.east, x_scale) +
                    if_closed(open.south, y_scale) + if_closed(open.north, y_scale);
    if constexpr (D == 3) {
      faces.down = face(open.down, c.around.down);
      faces.up = face(open.up, c.around.up);
      boundary += if_closed(open.down, z_scale) + if_closed(open.up, z_scale);
    }
    return {faces, x_scale, y_scale, choose<Real>(boundary > 0, mirror * boundary * c.centre),
            z_scale};
  }

  /// Returns the row for a cell of a sweep.
  template <class Cell>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRowOf<Real, D> row(const Cell& cell,
                                                                     int conductivity) const {
    if constexpr (D == 3) {
      return row(cross_of<3>(cell, conductivity), {cell.has_west, cell.has_east, cell.has_south,
                                                   cell.has_north, cell.has_below, cell.has_above});
    } else {
      return row(cross_of(cell, conductivity),
                 {cell.has_west, cell.has_east, cell.has_south, cell.has_north});
    }
  }

  /// Returns the sides of a cell as multiples of Δy.
  [[nodiscard]] std::array<double, D> relative_spacing() const {
    std::array<double, D> spacing{std::sqrt(y_scale / x_scale), 1};
    if constexpr (D == 3) spacing[2] = std::sqrt(y_scale / z_scale);
    return spacing;
  }

  /// The scales are Δt / 2Δx², Δt / 2Δy² and Δt / 2Δz².
  Real x_scale;
  Real y_scale;
  /// This is 2 if a boundary face counts in the diagonal, as a face to the cell's mirror image, and
  /// otherwise 0.
  Real mirror;
  Real z_scale = 0;
};

/// Joins the operator to its conductivities, for loops that are not sweeps.
template <int D>
struct Conduction {
  Conduction(const OperatorOf<double, D>& scales, const Field<double, D>& c,
             const DecompositionOf<D>& mesh)
      : op(scales), conductivity(c), domain(mesh) {}

  template <class I>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MatrixRowOf<double, D> row(I i, int j,
                                                                       int k = 0) const {
    return op.row(cross_at<double, D>(conductivity, i, j, k), domain.open(i, j, k));
  }

  OperatorOf<double, D> op;
  Field<double, D> conductivity;
  Domain<D> domain;
};

/// Adds to the memory traffic that the run summary reports.
template <int D>
void count_bytes_per_cell(const DecompositionOf<D>& mesh, double bytes) {
  traffic().memory_bytes += bytes * static_cast<double>(mesh.owned().cells());
}

/// The matrix, an iterate u and its residual r, all with one halo width. The owner fills the
/// conductivity, with all of its ghost cells, before it makes a solver.
template <int D>
struct System {
  System(const DecompositionOf<D>& decomposition, int halo_width, const OperatorOf<double, D>& op)
      : mesh(decomposition),
        halo(halo_width),
        matrix(op, {"conductivity", mesh, halo}, mesh),
        u("solution", mesh, halo),
        r("residual", mesh, halo) {}

  void count_bytes_per_cell(double bytes) const { solve::count_bytes_per_cell(mesh, bytes); }

  DecompositionOf<D> mesh;
  int halo;
  Conduction<D> matrix;
  Field<double, D> u;
  DoubleBuffer<double, D> r;
};

}  // namespace miniapp::solve

#pragma once

// What a solve does with the cells' equations before and after it iterates. A cell with a zero
// diagonal has no equation: its residual is zero, and its u never changes.

#include <cmath>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/solve/operators/march.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"

namespace miniapp::solve {

/// r = f − A u, without the flows through the boundary.
template <int D, class Matrix>
struct InnerResidual {
  using Value = double;
  static constexpr GpuShape gpu_shape{2, 1, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(I i, int j, int k) const {
    const Cross<double, D> v = cross_at<double, D>(u, i, j, k);
    const auto inside = [&](int side) {
      return choose(domain.is_open(side, i, j, k), v.around[side], v.centre);
    };
    return a.row(i, j, k).residual(value_at(f, i, j, k), {v.centre, on_sides<double, D>(inside)});
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(r);
  }

  Matrix a;
  Domain<D> domain;
  Field<double, D> u;
  Field<double, D> f;
  Field<double, D> r;
};

/// Tells whether no cell has a mass, or a weight on the boundary.
template <int D, class Matrix>
bool annuls_constants(const Matrix& a, const DecompositionOf<D>& mesh) {
  const Domain<D> domain(mesh);
  return max_over_cells(
             "solve: row sums", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
               const auto one = [&](int side) { return domain.is_open(side, i, j, k) ? 1.0 : 0.0; };
               return a.row(i, j, k).times({1, on_sides<double, D>(one)});
             }) <= 0;
}

/// Returns the mean of v over the cells that have an equation.
template <int D, class Matrix>
double mean_of(const Field<double, D>& v, const Matrix& a, const DecompositionOf<D>& mesh) {
  const auto [sum, count] = sum_over_cells<2>(
      "solve: mean", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const bool counts = a.row(i, j, k).diagonal() > 0;
        const double value = v(i, j, k);
        return Terms<2>{counts ? value : 0, counts ? 1.0 : 0.0};
      });
  return count > 0 ? sum / count : 0;
}

/// Adds a constant to v in the cells that have an equation.
template <int D, class Matrix>
void add_constant(const Field<double, D>& v, double constant, const Matrix& a,
                  const DecompositionOf<D>& mesh) {
  for_each_cell(
      "solve: add constant", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        v(i, j, k) += a.row(i, j, k).diagonal() > 0 ? constant : 0;
      });
}

/// Subtracts a constant from r, clears the cells without an equation, and returns Σ r².
template <int D, class Matrix>
double balance_residual(const Field<double, D>& r, double constant, const Matrix& a,
                        const DecompositionOf<D>& mesh) {
  return sum_over_cells<1>(
      "solve: residual norm", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const double balanced = r(i, j, k) - constant;
        const double value = r(i, j, k) = a.row(i, j, k).diagonal() > 0 ? balanced : 0;
        return Terms<1>{value * value};
      })[0];
}

/// Returns the power of two that brings the largest value of v near 1.
template <int D>
double normalising_factor(const Field<double, D>& v, const DecompositionOf<D>& mesh) {
  const double largest = max_over_cells(
      "solve: largest residual", mesh,
      KOKKOS_LAMBDA(int i, int j, int k) { return math::fabs(v(i, j, k)); });
  return std::isnormal(largest) ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
}

template <int D>
void scale(const Field<double, D>& v, double factor, const DecompositionOf<D>& mesh) {
  if (factor == 1) return;
  for_each_cell(
      "solve: scale", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) { v(i, j, k) *= factor; });
}

}  // namespace miniapp::solve

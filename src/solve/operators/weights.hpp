#pragma once

// The ways to hold a matrix (A x)_P = m_P x_P + Σ_Q k_PQ (x_P − x_Q), from the least memory to the
// most. A face on the boundary has a weight too, and x is zero in the ghost cell beyond it.

#include <array>
#include <type_traits>

#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/solve/operators/coefficient.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

/// Returns a / b. For floats a GPU may be two units in the last place off, but needs no branch.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real quotient(Real a, Real b) {
#ifdef MINIAPP_COMPILING_FOR_GPU
  if constexpr (std::is_same_v<Real, float>) return __fdividef(a, b);
#endif
  return a / b;
}

/// Returns 1 / d for a diagonal of a matrix whose largest is near 1. A cell without mass or
/// conductivity has no equation, and gets 0.
KOKKOS_FORCEINLINE_FUNCTION float inverse_or_zero(float diagonal) {
  constexpr float least = 1e-30F;
  return (diagonal > least ? 1.0F : 0.0F) * quotient(1.0F, larger(diagonal, least));
}

/// The conductivity is the same everywhere.
template <class Real, int D>
struct UniformWeights {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(int i, int j, int k) const {
    const Sides<bool, D> open = domain.open(i, j, k);
    return {mass(i, j, k), on_sides<Real, D>([&](int side) {
              const Real inside = inner[side / 2];
              const Real outside = boundary[side];
              return open[side] ? inside : outside;
            })};
  }

  static constexpr int arrays = 0;

  Coefficient<Real, D> mass;
  std::array<Real, D> inner;
  Sides<Real, D> boundary;
  Domain<D> domain;
};

/// `Conduction` in the form that multigrid takes: k_PQ = scale · (c_P + c_Q).
template <class Real, int D>
struct ArithmeticWeights {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(int i, int j, int k) const {
    const Sides<bool, D> open = domain.open(i, j, k);
    const Cross<Real, D> c = cross_at<Real, D>(conductivity, i, j, k);
    return {mass, on_sides<Real, D>([&](int side) {
              const Real factor = scale[side / 2];
              return (open[side] ? factor : Real{}) * (c.centre + c.around[side]);
            })};
  }

  static constexpr int arrays = 1;

  Real mass;
  std::array<Real, D> scale;
  Field<Real, D> conductivity;
  Domain<D> domain;
};

/// Two half cells conduct in series: k_PQ = scale / (ρ_P + ρ_Q), with the resistivity ρ = 1 / k.
/// The ghost cell beyond a boundary holds that of its condition: 0 for a value, and ∞ for a flux.
template <class Real, int D>
struct HarmonicWeights {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(int i, int j, int k) const {
    const Cross<Real, D> rho = cross_at<Real, D>(resistivity, i, j, k);
    return {mass(i, j, k), on_sides<Real, D>([&](int side) {
              return quotient(scale[side / 2], rho.centre + rho.around[side]);
            })};
  }

  static constexpr int arrays = 1;

  Coefficient<Real, D> mass;
  std::array<Real, D> scale;
  Field<Real, D> resistivity;
};

/// Each cell holds the weight of its high face along each axis. The weights of faces on the
/// boundary have been added to the mass.
template <class Real, int D>
struct FaceWeights {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(int i, int j, int k) const {
    return {mass(i, j, k), on_sides<Real, D>([&](int side) {
              const Field<Real, D>& high = faces[side / 2];
              return side % 2 == 0 ? beyond(side, high, i, j, k) : high(i, j, k);
            })};
  }

  static constexpr int arrays = D + 1;

  Field<Real, D> mass;
  std::array<Field<Real, D>, D> faces;
};

/// The arrays that a product with the matrix reads, apart from an optional field of masses.
template <class Weights>
inline constexpr int arrays_of = Weights::arrays;
template <int D>
inline constexpr int arrays_of<Conduction<D>> = 1;

/// Sets the ghost cells beyond each boundary to that side's value.
template <class Real, int D>
void fill_beyond_boundaries(const Field<Real, D>& field, const DecompositionOf<D>& mesh,
                            const Sides<Real, D>& values) {
  const BoxOf<D> owned = mesh.owned();
  const BoxOf<D> held = owned.grown(field.halo());
  for (int side = 0; side < 2 * D && !owned.empty(); ++side) {
    const int axis = side / 2;
    if (mesh.periodic[axis]) continue;
    const Index layer = side % 2 == 0 ? -1 : mesh.cells()[axis];
    const Real value = values[side];
    for_each_cell(
        "solve: boundary", held.with(axis, layer, layer + 1).clipped_to(held).relative_to(owned),
        KOKKOS_LAMBDA(int i, int j, int k) { field(i, j, k) = value; });
  }
}

}  // namespace miniapp::solve

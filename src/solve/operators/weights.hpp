#pragma once

// The ways to hold a matrix (A x)_P = m_P x_P + Σ_Q k_PQ (x_P − x_Q), from the least memory to the
// most. A face on the boundary has a weight too, and x is zero in the ghost cell beyond it.

#include <array>
#include <type_traits>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/solve/operators/coefficient.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

/// The masses of a matrix. A constant is held as one row that stands for all, so that a kernel
/// needs no branch for it.
template <class Real, int D>
struct Masses {
  explicit Masses(const Field<Real, D>& field) : values{field}, cells_(field) {}
  Masses(Real constant, const DecompositionOf<D>& mesh) : values(constant) {
    ExtentOf<D> row = from_3d<D>(Extent3{std::max<Index>(mesh.owned().width(), 1), 1, 1});
    row_ = Field<Real, D>("masses", {Communicator::self(), PartitionOf<D>(row, SplitOf<D>{})}, 2);
    row_.fill(constant);
    cells_ = Cells<Real, D>(row_, true);
  }

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(I i, int j, int k) const {
    return value_at(cells_, i, j, k);
  }

  Coefficient<Real, D> values;

private:
  Field<Real, D> row_;
  Cells<Real, D> cells_;
};

#ifdef MINIAPP_COMPILING_FOR_GPU
/// On NVIDIA's GPUs, two steps of Newton's method improve the hardware's 20 bits.
__device__ __forceinline__ double reciprocal(double value) {
#ifdef __CUDA_ARCH__
  double guess = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double better = multiply_add(multiply_add(-value, guess, 1.0), guess, guess);
  return guess == 0 ? 0 : multiply_add(multiply_add(-value, better, 1.0), better, better);
#else
  return 1 / value;
#endif
}
#endif

/// Returns a / b, which is 0 for an infinite b. A GPU may be two units in the last place off, but
/// needs no branch.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real quotient(Real a, Real b) {
#ifdef MINIAPP_COMPILING_FOR_GPU
  if constexpr (std::is_same_v<Real, float>) {
    return __fdividef(a, b);
  } else {
    return a * reciprocal(b);
  }
#else
  return a / b;
#endif
}

/// Returns 1 / d for a diagonal of a matrix whose largest is near 1. A cell without mass or
/// conductivity has no equation, and gets 0.
KOKKOS_FORCEINLINE_FUNCTION float inverse_or_zero(float diagonal) {
  constexpr float least = 1e-30F;
  return choose(diagonal > least, quotient(1.0F, diagonal));
}

/// The conductivity is the same everywhere.
template <class Real, int D>
struct UniformWeights {
  template <class I>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(I i, int j, int k) const {
    return {mass(i, j, k), on_sides<Real, D>([&](int side) {
              return choose(domain.is_open(side, i, j, k), inner[side / 2], boundary[side]);
            })};
  }

  static constexpr int arrays = 0;

  Masses<Real, D> mass;
  std::array<Real, D> inner;
  Sides<Real, D> boundary;
  Domain<D> domain;
};

/// `Conduction` in the form that multigrid takes: k_PQ = scale · (c_P + c_Q).
template <class Real, int D>
struct ArithmeticWeights {
  template <class I>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(I i, int j, int k) const {
    const Cross<Real, D> c = cross_at<Real, D>(conductivity, i, j, k);
    return {mass, on_sides<Real, D>([&](int side) {
              return choose(domain.is_open(side, i, j, k), scale[side / 2]) *
                     (c.centre + c.around[side]);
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
  template <class I>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(I i, int j, int k) const {
    const Cross<Real, D> rho = cross_at<Real, D>(resistivity, i, j, k);
    return {mass(i, j, k), on_sides<Real, D>([&](int side) {
              return quotient(scale[side / 2], rho.centre + rho.around[side]);
            })};
  }

  static constexpr int arrays = 1;

  Masses<Real, D> mass;
  std::array<Real, D> scale;
  Field<Real, D> resistivity;
};

/// Each cell holds the weight of its high face along each axis. The weights of faces on the
/// boundary have been added to the mass.
template <class Real, int D>
struct FaceWeights {
  template <class I>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<Real, D> row(I i, int j, int k) const {
    return {value_at(mass, i, j, k), on_sides<Real, D>([&](int side) {
              const Field<Real, D>& high = faces[side / 2];
              return side % 2 == 0 ? beyond(side, high, i, j, k) : value_at(high, i, j, k);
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

/// Returns the largest diagonal. Divided by it, the matrix suits single precision in any units.
template <int D, class Matrix>
double unit_of(const Matrix& a, const DecompositionOf<D>& mesh) {
  const double largest = max_over_cells(
      "solve: largest diagonal", mesh,
      KOKKOS_LAMBDA(int i, int j, int k) { return a.row(i, j, k).diagonal(); });
  return largest > 0 ? largest : 1;
}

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

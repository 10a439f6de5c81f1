#pragma once

// A leg is one level's work on the way down or up a V-cycle, in a single pass over memory:
//
//     down:  x = S⁴(0),  coarse b = R (b − A x)        up:  x = S⁴(x + P coarse x)
//
// S is a sweep of weighted Jacobi. P copies a coarse cell's value to its children, and R = Pᵀ.

#include <array>
#include <bit>
#include <cstdint>

#include "miniapp/detail/solve/fused/level.hpp"

namespace miniapp::solve::fused {

/// Maps each fine cell (a child) to the coarse cell that holds it (its parent), in local indices.
struct CoarseMap {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parent_i(int i) const {
    return (i - first_i) >> x_shift;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parent_j(int j) const {
    return (j - first_j) >> y_shift;
  }

  /// This fine cell is the lower left child of the coarse cell (0, 0).
  int first_i = 0;
  int first_j = 0;
  /// A shift is 1 along an axis that is coarsened, and otherwise 0.
  int x_shift = 0;
  int y_shift = 0;
};

struct Leg {
  bool descends;
  LevelMatrix matrix;
  RawField b;
  /// Holds x after pre-smoothing, from the leg down until the leg up.
  RawField smoothed;
  RawField x;
  /// The leg computes these cells, which start at the corner of a coarse cell.
  sweep::Tile cells;
  /// This is the coarse b on the way down, and the coarse x on the way up. It is null on the last
  /// level.
  RawField coarse;
  CoarseMap coarse_map;
  /// The coarse cells that this rank owns.
  sweep::Tile parents;
  std::array<float, smoothing_sweeps> weights;
};

/// One cell's equation.
struct Equation {
  Equation() = default;
  KOKKOS_FORCEINLINE_FUNCTION Equation(const LevelRow& level_row, float rhs)
      : row(level_row),
        b(rhs),
        inverse_diagonal(approximate_reciprocal(row.mass + row.coupling())) {}

  KOKKOS_FORCEINLINE_FUNCTION Equation(const LevelRow& level_row, float rhs, float known_inverse)
      : row(level_row), b(rhs), inverse_diagonal(known_inverse) {}

  /// Weighted Jacobi: x′ = x + ω D⁻¹ (b − A x).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float relaxed(float weight,
                                                          const Cross<float>& x) const {
    return multiply_add(weight * inverse_diagonal, row.residual(b, x), x.centre);
  }

  /// 1 / x, up to 0.3 % low, which is all the same to a smoother. Negating the exponent gives a
  /// guess, and Newton's method improves it: three instructions, where a GPU's division branches.
  KOKKOS_FORCEINLINE_FUNCTION static float approximate_reciprocal(float x) {
    const auto guess = std::bit_cast<float>(0x7EF311C7U - std::bit_cast<std::uint32_t>(x));
    return guess * multiply_add(-x, guess, 2.0F);
  }

  LevelRow row;
  float b;
  float inverse_diagonal;
};

/// Launches a leg, and does not wait for the device.
void run_leg(const Leg& leg);

/// Tells whether a leg is so small that it is best run with others by `run_small_legs`.
bool is_small(const Leg& leg);
/// Runs legs one after the other. A GPU needs only one kernel for them.
void run_small_legs(const Kokkos::View<Leg*, MemorySpace>& legs);

}  // namespace miniapp::solve::fused

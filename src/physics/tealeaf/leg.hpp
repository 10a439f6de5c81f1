#pragma once

// A leg is one level's work on the way down or up a V-cycle, in a single pass over memory:
//
//     down:  x = S⁴(0),  coarse b = R (b − A x)        up:  x = S⁴(x + P coarse x)
//
// S is a sweep of weighted Jacobi. P copies a coarse cell's value to its children, and R = Pᵀ.

#include <array>
#include <bit>
#include <cstdint>

#include "physics/tealeaf/level.hpp"

namespace miniapp::tealeaf {

/// Which coarse cell each fine cell lies in, in local indices.
struct Parentage {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parent_i(int i) const {
    return (i - first_i) >> x_shift;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parent_j(int j) const {
    return (j - first_j) >> y_shift;
  }

  /// The first child of the coarse cell (0, 0).
  int first_i = 0;
  int first_j = 0;
  /// 1 along an axis that is coarsened, else 0.
  int x_shift = 0;
  int y_shift = 0;
};

struct Leg {
  bool descends;
  LevelMatrix matrix;
  Values b;
  /// x between the two legs.
  Values smoothed;
  Values x;
  /// The cells to compute. They start with a first child.
  sweep::Tile cells;
  /// The coarse b or x. The last level has none.
  Values coarse;
  Parentage parentage;
  /// The coarse cells that this rank owns.
  sweep::Tile parents;
  std::array<float, smoothing_sweeps> weights;
};

/// One cell's equation.
struct Equation {
  Equation() = default;
  KOKKOS_FORCEINLINE_FUNCTION Equation(const LevelRow& level_row, float rhs)
      : row(level_row), b(rhs), inverse_diagonal(rough_reciprocal(row.mass + row.coupling())) {}

  /// 1 / x, up to 0.3 % low, which is all the same to a smoother. Negating the exponent gives a
  /// guess, and Newton's method improves it: three instructions, where a GPU's division branches.
  KOKKOS_FORCEINLINE_FUNCTION static float rough_reciprocal(float x) {
    const auto guess = std::bit_cast<float>(0x7EF311C7U - std::bit_cast<std::uint32_t>(x));
    return guess * multiply_add(-x, guess, 2.0F);
  }

  LevelRow row;
  float b;
  float inverse_diagonal;
};

/// A tile holds x for some cells, and for an overlap of one cell for each sweep around them.
/// tile.update(f) replaces x by f(equation, x in the cell and its neighbours).
template <bool Descends, class LegTile>
KOKKOS_FORCEINLINE_FUNCTION void run_leg_on(LegTile& tile, const Leg& leg) {
  const auto relax = [&](float weight) {
    tile.update([weight](const Equation& cell, const Cross<float>& x) {
      return multiply_add(weight * cell.inverse_diagonal, cell.row.residual(cell.b, x), x.centre);
    });
  };
  if constexpr (Descends) {
    tile.start([weight = leg.weights[0]](const Equation& cell) {
      return weight * cell.inverse_diagonal * cell.b;
    });
    MINIAPP_UNROLL
    for (int k = 1; k < smoothing_sweeps; ++k) relax(leg.weights[k]);
    tile.store(leg.smoothed);
    if (leg.coarse.origin == nullptr) return;
    tile.update(
        [](const Equation& cell, const Cross<float>& x) { return cell.row.residual(cell.b, x); });
    tile.restrict_to_parents();
  } else {
    tile.load_with_correction();
    MINIAPP_UNROLL
    for (int k = 0; k < smoothing_sweeps; ++k) relax(leg.weights[k]);
    tile.store(leg.x);
  }
}

/// Does not wait for the device.
void run_leg(const Leg& leg);

/// Whether a leg is so small that it is best run with others by `run_small_legs`.
bool is_small(const Leg& leg);
/// Runs legs one after the other. A GPU needs only one kernel for them.
void run_small_legs(const Kokkos::View<Leg*, MemorySpace>& legs);

}  // namespace miniapp::tealeaf

#pragma once

#include <miniapp/sweep.hpp>

namespace miniapp::jacobi {

/// A GPU thread keeps three rows of 16 bytes for each sweep, which takes 96 registers for eight;
/// twelve warps leave it 168. A CPU's two rings of 18 rows of 1024 cells fit a level-2 cache.
/// On gfx90a, eight sweeps of doubles need more than a thread's 256 registers.
template <class Real>
inline constexpr sweep::Tuning tuning_in_2d{.gpu_depth = on_amd_gpu && sizeof(Real) == 8 ? 6 : 8,
                                            .cpu_depth = 16,
                                            .gpu_warps = 12,
                                            .gpu_rows_ahead = 3,
                                            .cpu_columns = 1024,
                                            .gpu_fixed_point_sums = true};

/// A GPU thread keeps two planes of eight cells for each sweep. Four sweeps of doubles take 128 of
/// the 255 registers that eight warps leave it, and floats half as many.
template <class Real>
inline constexpr sweep::Tuning tuning_in_3d{
    .gpu_depth = 4, .cpu_depth = 4, .gpu_warps = sizeof(Real) == 8 ? 8 : 12, .gpu_rows = 4};

/// One Jacobi iteration for Laplace's equation ∇²u = 0, with the five-point stencil in 2-D and the
/// seven-point stencil in 3-D:
///
///     u′(x, y) = ¼ (u(x+1, y) + u(x−1, y) + u(x, y+1) + u(x, y−1))
///     u′(x, y, z) = ⅙ (u(x±1, y, z) + u(x, y±1, z) + u(x, y, z±1))
///
/// The run ends once ‖u′ − u‖₂ ≤ tolerance.
template <class Precision, int D = 2>
struct Relaxation {
  using Real = Precision;
  static constexpr int dimensions = D;
  /// The sum of the neighbours and its scaling, the change, and the multiply-add of its square.
  static constexpr double flops = 2 * D + 3;
  enum Fields { u };
  enum Sums { squared_change };
  static constexpr int sums = 1;
  static constexpr std::array hooks{sweep::Hook::after_sweep};
  static constexpr std::array roles{sweep::Role::evolving};
  static constexpr std::array stages{sweep::Stage()
                                         .reads(u, D == 3 ? sweep::faces : sweep::star(1))
                                         .writes(u)
                                         .adds_to(squared_change)};
  static constexpr sweep::Tuning tuning = D == 3 ? tuning_in_3d<Real> : tuning_in_2d<Real>;

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    Real around = 0;
    if constexpr (D == 2) {
      around = cell.east(u) + cell.west(u) + cell.north(u) + cell.south(u);
    } else {
      // Diagonal neighbours share these pairs. The cell above comes last, since the sweep before
      // has only just made it.
      around = (cell.east(u) + cell.north(u)) + (cell.west(u) + cell.south(u)) + cell.below(u) +
               cell.above(u);
    }
    const Real next = Real{1} / (2 * D) * around;
    const Real change = next - cell(u);
    cell.set(u, next);
    cell.add(squared_change, change, change);
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& totals) const {
    return has_converged(sweep + 1, math::sqrt(totals[squared_change]));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_converged(Index iterations, double norm) const {
    return norm <= tolerance && iterations % check_every == 0;
  }

  double tolerance;
  Index check_every;
};

}  // namespace miniapp::jacobi

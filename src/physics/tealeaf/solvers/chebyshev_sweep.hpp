#pragma once

#include <algorithm>

#include <miniapp/sweep.hpp>

#include "tealeaf/solvers/operator.hpp"
#include "tealeaf/solvers/spectrum.hpp"

namespace miniapp::tealeaf {

template <int D>
inline constexpr sweep::Stencil nearest_neighbours = D == 3 ? sweep::Stencil(sweep::faces)
                                                            : sweep::Stencil(sweep::cross);

/// One step of the Chebyshev iteration for A v = f, where M is diag(A) or the identity:
///
///     v′ = v + momentum · (v − v_before) + gain · M⁻¹(f − A v)
///
/// In this three-term form, a GPU finds the older iterate in registers that it holds anyway.
template <class Precision, bool UsesDiagonal, int D>
struct ChebyshevSweep {
  using Real = Precision;
  using Role = sweep::Role;
  static constexpr int dimensions = D;
  enum Fields { v, before, c, f };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::constant, Role::constant};
  static constexpr std::array stages{sweep::Stage()
                                         .reads(v, nearest_neighbours<D>)
                                         .reads(c, nearest_neighbours<D>)
                                         .writes(v)
                                         .remembers(v, before)};
  /// Without the diagonal, temporal blocking goes as deep as a GPU's registers allow.
  static constexpr int plain_gpu_depth = std::is_same_v<Real, float> ? 5 : 6;
  /// A CPU's tile has rows of 4 KiB in either precision.
  static constexpr sweep::Tuning tuning_in_2d{.gpu_depth = UsesDiagonal ? 2 : plain_gpu_depth,
                                              .cpu_depth = 16,
                                              .gpu_warps = UsesDiagonal ? 12 : 8,
                                              .cpu_columns = 4096 / sizeof(Real),
                                              .gpu_sweeps_per_exchange = 20};
  /// In 3-D two sweeps fill a GPU thread's registers: 255 with 8 warps in double precision, and 128
  /// with 16 warps in single.
  static constexpr sweep::Tuning tuning_in_3d{
      .gpu_depth = 2, .cpu_depth = 3, .gpu_warps = std::is_same_v<Real, float> ? 16 : 8};
  static constexpr sweep::Tuning tuning = D == 3 ? tuning_in_3d : tuning_in_2d;

  struct alignas(2 * sizeof(Real)) Step {
    Real momentum;
    Real gain;
  };

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const Step step = cell.of_sweep;
    const MatrixRowOf<Real, D> row = op.row(cell, c);
    const Real residual = row.residual(cell(f), cross_of<D>(cell, v));
    const Real gain = UsesDiagonal ? step.gain / row.diagonal() : step.gain;
    cell.set(v, cell(v) + multiply_add(gain, residual, step.momentum * (cell(v) - cell(before))));
  }

  [[nodiscard]] Step of_sweep(Index sweep) const {
    const ChebyshevStep step = steps[std::min(sweep, last_step)];
    return {static_cast<Real>(step.momentum), static_cast<Real>(step.gain)};
  }

  OperatorOf<Real, D> op;
  const ChebyshevStep* steps;
  Index last_step;
};

}  // namespace miniapp::tealeaf

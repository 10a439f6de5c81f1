#pragma once

// Kernels that between them use all that a 3-D sweep offers.

#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::test {

using sweep::Role;
using sweep::Stage;
using sweep::StageTag;

/// One field, fixed values past the boundary, and a stop after a given sweep.
struct Smooth3 {
  using Real = float;
  static constexpr int dimensions = 3;
  enum Fields { u };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving};
  static constexpr std::array stages{Stage().reads(u, sweep::faces).writes(u).adds_to(0)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 3,
                                        .cpu_depth = 4,
                                        .gpu_warps = 4,
                                        .cpu_columns = 32,
                                        .gpu_rows = 3,
                                        .cpu_plane_cells = 256};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(u, 0.05F * cell.west(u) + 0.1F * cell.east(u) + 0.15F * cell.south(u) +
                    0.2F * cell.north(u) + 0.22F * cell.below(u) + 0.28F * cell.above(u));
    cell.add(0, cell(u), cell(u));
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& /*totals*/) const {
    return sweep == last_sweep;
  }

  Index last_sweep = -1;
};

/// A Chebyshev sweep in three terms for (1 − ∇·k∇)u = 0, with insulated boundary.
struct Chebyshev3 {
  using Real = double;
  static constexpr int dimensions = 3;
  enum Fields { u, older, k };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::constant};
  static constexpr std::array stages{
      Stage().reads(u, sweep::faces).reads(k, sweep::faces).writes(u).remembers(u, older)};
  static constexpr sweep::Tuning tuning{
      .gpu_depth = 2, .cpu_depth = 3, .gpu_warps = 5, .cpu_columns = 48, .cpu_plane_cells = 256};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const auto flux = [&](bool open, int dx, int dy, int dz) {
      return open ? (cell(k) + cell(k, dx, dy, dz)) * (cell(u, dx, dy, dz) - cell(u)) : 0.0;
    };
    const double residual = flux(cell.has_west, -1, 0, 0) + flux(cell.has_east, 1, 0, 0) +
                            flux(cell.has_south, 0, -1, 0) + flux(cell.has_north, 0, 1, 0) +
                            flux(cell.has_below, 0, 0, -1) + flux(cell.has_above, 0, 0, 1) -
                            cell(u);
    cell.set(u, cell(u) + 0.3 * (cell(u) - cell(older)) + residual / cell.of_sweep);
  }

  static double of_sweep(Index sweep) { return static_cast<double>(12 + sweep); }
};

/// Lopsided stages that reach edges and corners, and across more than one GPU thread. It has an
/// accumulator, a scratch field, a sum and a maximum that is negative.
struct Lopsided3 {
  using Real = double;
  static constexpr int dimensions = 3;
  enum Fields { u, peak, slope };
  enum Reductions { energy, lowest };
  static constexpr int sums = 1;
  static constexpr int maxima = 1;
  static constexpr std::array roles{Role::evolving, Role::accumulator, Role::scratch};
  static constexpr std::array stages{
      Stage()
          .reads(u, sweep::offset(-3, 2, 1) | sweep::offset(0, 0, -2))
          .writes(slope)
          .writes(peak)
          .maximises(lowest),
      Stage()
          .reads(slope, sweep::offset(1, -1, -1) | sweep::offset(1, 0, 2))
          .writes(u)
          .adds_to(energy)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2,
                                        .cpu_depth = 2,
                                        .gpu_warps = 12,
                                        .cpu_columns = 32,
                                        .gpu_rows = 1,
                                        .cpu_plane_cells = 256};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(slope, cell(u, -3, 2, 1) - cell(u, 0, 0, -2));
    if (cell(u) > cell(peak)) cell.set(peak, cell(u) + 1e-3 * static_cast<double>(cell.sweep));
    cell.maximise(lowest, cell(u, -3, 2, 1) - 1000);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    double next = cell(u) + 0.1 * cell(slope, 1, -1, -1) - 0.2 * cell(slope, 1, 0, 2);
    if (!cell.has_east) next += 1e-3 * cell.x;
    if (!cell.has_north) next += 1e-3 * cell.y;
    if (!cell.has_above) next += 1e-3 * cell.z;
    cell.set(u, next);
    cell.add(energy, next, next);
  }
};

}  // namespace miniapp::test

#pragma once

// Kernels that between them use all that a sweep offers.

#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::test {

using sweep::Role;
using sweep::Stage;
using sweep::StageTag;

/// One field, fixed values past the boundary, and a stop after a given sweep.
struct Smooth {
  using Real = float;
  enum Fields { u };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving};
  static constexpr std::array stages{Stage().reads(u, sweep::cross).writes(u).adds_to(0)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 6,
                                        .cpu_depth = 8,
                                        .gpu_rows_ahead = 3,
                                        .cpu_columns = 48,
                                        .cpu_rows = 2,
                                        .gpu_fixed_point_sums = true};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(
        u, 0.1F * cell.west(u) + 0.2F * cell.east(u) + 0.3F * cell.south(u) + 0.4F * cell.north(u));
    // The terms jump between sweeps, so that a fixed-point sum has to change its scale.
    cell.add(0, cell(u) * static_cast<float>(1 << cell.sweep * cell.sweep % 13), cell(u));
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& /*totals*/) const {
    return sweep == last_sweep;
  }

  Index last_sweep = -1;
};

/// A Chebyshev sweep for (1 − ∇·k∇)u = f, with insulated boundary.
struct Chebyshev {
  using Real = double;
  enum Fields { u, p, k, f };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::constant, Role::constant};
  static constexpr std::array stages{
      Stage().reads(u, sweep::cross).reads(k, sweep::cross).writes(u).writes(p).adds_to(0)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 3, .cpu_depth = 4, .cpu_columns = 64};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const auto flux = [&](bool open, int dx, int dy) {
      return open ? (cell(k) + cell(k, dx, dy)) * (cell(u, dx, dy) - cell(u)) : 0.0;
    };
    const double residual = cell(f) - cell(u) + flux(cell.has_west, -1, 0) +
                            flux(cell.has_east, 1, 0) + flux(cell.has_south, 0, -1) +
                            flux(cell.has_north, 0, 1);
    const double step = 0.3 * cell(p) + residual / cell.of_sweep;
    cell.set(p, step);
    cell.set(u, cell(u) + step);
    cell.add(0, residual, residual);
  }

  static double of_sweep(Index sweep) { return static_cast<double>(12 + sweep); }
};

/// A recurrence of three terms.
struct LeapFrog {
  using Real = double;
  enum Fields { older, u };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::evolving};
  static constexpr std::array stages{Stage().reads(u, sweep::cross).writes(u).remembers(u, older)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2,
                                        .cpu_depth = 5,
                                        .cpu_columns = 48,
                                        .cpu_rows = 2,
                                        .gpu_sweeps_per_exchange = 5};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(u, 0.4 * (cell.west(u) + cell.east(u)) + 0.6 * (cell.south(u) + cell.north(u)) -
                    cell(older));
  }
};

/// Staggered stages with one-sided and diagonal reach, an accumulator, a scratch field, two sums
/// and a constant for each row.
struct Waves {
  using Real = float;
  enum Fields { h, m, peak, slope };
  static constexpr int sums = 2;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::accumulator,
                                    Role::scratch};
  static constexpr std::array stages{
      Stage().reads(m, sweep::west | sweep::south).writes(h).writes(peak).adds_to(0),
      Stage().reads(h, sweep::south_east).writes(slope).writes(h),
      Stage().reads(slope, sweep::north_west | sweep::east).writes(m).adds_to(1)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2,
                                        .cpu_depth = 3,
                                        .gpu_vectors = 2,
                                        .cpu_columns = 32,
                                        .cpu_rows = 3,
                                        .gpu_narrow_boundary = true};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const float height = cell(h) - 0.2F * (2 * cell(m) - cell.west(m) - cell.south(m));
    cell.set(h, height);
    if (height > cell(peak)) cell.set(peak, height + static_cast<float>(cell.sweep));
    cell.add(0, height, height);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    cell.set(slope, cell(h, 1, -1) - cell(h));
    if (!cell.has_north) cell.set(h, 0.01F * static_cast<float>(cell.y));
    if (!cell.has_east) cell.set(h, 0.001F * static_cast<float>(cell.x));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<2> /*stage*/, Cell& cell) const {
    cell.set(m, cell(m) - cell.row * (cell(slope, -1, 1) + cell.east(slope)));
    cell.add(1, cell(slope), cell(slope));
  }

  [[nodiscard]] KOKKOS_FUNCTION float row(int y) const {
    return 0.1F + 1e-4F * static_cast<float>(y - round_down(y, mesh_rows));
  }

  int mesh_rows = 1;
};

/// Single sweeps, which a CPU makes in place. Field a keeps its own ghost cells, and b does not.
/// Stages overwrite what earlier ones read the neighbours of, two of them add to one sum, and odd
/// sweeps spare the accumulator.
struct InPlace {
  using Real = double;
  enum Fields { a, b, k, total };
  static constexpr int sums = 2;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::constant,
                                    Role::accumulator};
  static constexpr std::array stages{
      Stage().reads(b, sweep::cross).writes(a).writes(total).adds_to(0),
      Stage().reads(a, sweep::cross).reads(k, sweep::west | sweep::north).writes(b).adds_to(0),
      Stage().reads(b, sweep::east | sweep::south).adds_to(1)};
  static constexpr sweep::Tuning tuning{.cpu_in_place = true, .cpu_columns = 48, .cpu_rows = 2};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const Real slope = cell.east(b) - cell.west(b) + 2 * (cell.north(b) - cell.south(b));
    cell.set(a, cell(a) + slope / static_cast<Real>(20 + cell.sweep));
    cell.set(total, cell(total) + cell(a));
    cell.add(0, slope, slope);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    const Real along_x = cell.has_east ? cell.west(k) * (cell.east(a) - cell.west(a)) : 0;
    const Real along_y = cell.has_south ? cell.north(k) * (cell.north(a) - cell.south(a)) : 1;
    cell.set(b, cell(b) + (along_x + along_y) / 16);
    cell.add(0, cell(b), cell(b));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<2> /*stage*/, Cell& cell) const {
    cell.add(1, cell.east(b) + 2 * cell.south(b), cell.east(b) + 2 * cell.south(b));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool uses(int /*accumulator*/) const { return uses_total; }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& /*totals*/) {
    uses_total = sweep % 2 == 1;
    return sweep == last_sweep;
  }

  Index last_sweep = -1;
  bool uses_total = true;
};

/// It asks to be made in place, which its scratch field rules out.
struct NotInPlace {
  using Real = double;
  enum Fields { u, slope };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving, Role::scratch};
  static constexpr std::array stages{Stage().reads(u, sweep::cross).writes(slope),
                                     Stage().reads(slope, sweep::cross).writes(u).adds_to(0)};
  static constexpr sweep::Tuning tuning{.cpu_in_place = true, .cpu_columns = 48, .cpu_rows = 2};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    cell.set(slope, cell.east(u) - cell.west(u) + 2 * (cell.north(u) - cell.south(u)));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    const double along_x = cell.east(slope) - cell.west(slope);
    cell.set(u, cell(u) + 0.03 * along_x + 0.05 * (cell.north(slope) - cell.south(slope)));
    cell.add(0, cell(u), cell(u));
  }
};

}  // namespace miniapp::test

#pragma once

// A leap-frog step of the linear long-wave equations on a staggered grid:
//
//     ∂h/∂t = −∇·(M, N)        ∂M/∂t = −gD ∂h/∂x + fN        ∂N/∂t = −gD ∂h/∂y − fM
//
// The height h is at the nodes, and the fluxes m and n are on their east and north faces (in the
// units that coefficients.hpp gives). The depth of land is NaN, which closes every face that
// touches it. The Coriolis terms pass through the cells' corners, with the same weight both ways,
// so that they do no work: R. Sadourny (1975), J. Atmos. Sci. 32(4).

#include <miniapp/sweep.hpp>

#include "easywave/gauges/gauges.hpp"
#include "easywave/ocean/activity.hpp"
#include "easywave/ocean/coefficients.hpp"
#include "easywave/ocean/open_boundaries.hpp"

namespace miniapp::easywave {

/// What all variants of the kernel carry.
struct LongWaveSettings {
  /// For every row of the grid.
  const Row* rows;
  float time_step;
  float least_height;
  float arrival_height;
  AwakeBlocks awake;
  Recorder recorder;
};

template <bool Rotating, EdgeRule Edges>
struct LongWaves : LongWaveSettings {
  using Real = float;
  /// With rotation alone, `corner` has the Coriolis weight of each node's north-east corner.
  enum Fields { h, m, n, depth, peak, arrival, corner };
  static constexpr int sums = 0;
  static constexpr auto roles = [] {
    using enum sweep::Role;
    if constexpr (Rotating) {
      return std::array{evolving, evolving, evolving, constant, tally, tally, constant};
    } else {
      return std::array{evolving, evolving, evolving, constant, tally, tally};
    }
  }();

  /// Without rotation, neither flux needs the other, and they share a stage.
  static constexpr auto stages = [] {
    using namespace sweep;
    const Stage mass =
        Stage().reads(m, west).reads(n, south).writes(h).writes(peak).writes(arrival);
    const Stage eastward = Stage().reads(h, east).reads(depth, east).writes(m);
    if constexpr (Rotating) {
      const Stage northward = Stage().reads(h, north).reads(depth, north).writes(n);
      return std::array{mass, eastward.reads(n, south | east | south_east).reads(corner, south),
                        northward.reads(m, west | north | north_west).reads(corner, west)};
    } else {
      return std::array{mass, eastward.reads(h, north).reads(depth, north).writes(n)};
    }
  }();
  static constexpr sweep::Tuning tuning{.gpu_depth = Rotating || on_amd_gpu ? 3 : 4,
                                        .cpu_depth = Rotating ? 8 : 12,
                                        .gpu_warps = 8,
                                        .cpu_columns = 576,
                                        .cpu_rows = 2,
                                        .gpu_sweeps_per_exchange = Rotating ? 12 : 16,
                                        .gpu_narrow_boundary = true};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*mass*/, Cell& cell) const {
    const Row& row = cell.row;
    float height = multiply_add(row.east, cell.west(m) - cell(m), cell(h));
    height = multiply_add(row.north, -cell(n), height);
    height = multiply_add(row.south, cell.south(n), height);
    // There is no branch: it would slow a GPU, and keep a CPU from vectorising.
    const float at_edge = Edges == EdgeRule::flather ? flather_height<LongWaves>(cell, height)
                                                     : easywave_height<LongWaves>(cell);
    height = is_inner(cell) ? height : at_edge;
    const float amplitude = math::fabs(height);
    height = amplitude < (is_inner(cell) ? least_height : 0) ? 0 : height;
    const float now = static_cast<float>(static_cast<int>(cell.sweep)) * time_step;
    const float earliest = smaller(cell(arrival), now);
    cell.set(h, height);
    cell.set(peak, larger(height, cell(peak)));
    cell.set(arrival, amplitude > arrival_height ? earliest : cell(arrival));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<1> /*fluxes*/, Cell& cell) const {
    float force = cell(h) - cell.east(h);
    if constexpr (Rotating) {
      force = multiply_add(cell(corner), cell(n) + cell.east(n), force);
      force = multiply_add(cell.south(corner), cell.south(n) + cell(n, 1, -1), force);
    } else {
      cell.set(n, pushed<n, 0, 1>(cell, cell(h) - cell.north(h)));
    }
    cell.set(m, pushed<m, 1, 0>(cell, force));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<2> /*northward flux*/, Cell& cell) const {
    const float here = multiply_add(cell(corner), cell(m), cell.west(corner) * cell.west(m));
    const float next =
        multiply_add(cell(corner), cell.north(m), cell.west(corner) * cell(m, -1, 1));
    float force = multiply_add(-cell.row.n_from_m, here, cell(h) - cell.north(h));
    force = multiply_add(-cell.row.n_from_next_m, next, force);
    cell.set(n, pushed<n, 0, 1>(cell, force));
  }

  [[nodiscard]] KOKKOS_FUNCTION Row row(int y) const { return rows[y]; }

  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    return awake.trimmed(tile);
  }

  void watch(Index sweep, int j, int x0, int x1, const float* heights) const {
    recorder.record_row(sweep + 1, j, x0, x1, heights);
  }

private:
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_inner(const Cell& cell) {
    return cell.has_west & cell.has_east & cell.has_south & cell.has_north;
  }

  /// A face's flux after a force, given as a fall of the surface, has driven it for a step.
  template <int Flux, int Dx, int Dy, class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static float pushed(const Cell& cell, float force) {
    const float face = larger(cell(depth) + cell(depth, Dx, Dy), 0.0F);
    return multiply_add(face, force, cell(Flux));
  }
};

}  // namespace miniapp::easywave

#pragma once

// One time step of the linear shallow-water (long-wave) equations on a sphere of radius R, for the
// surface height h and the eastward and northward volume fluxes M and N over a depth D:
//
//     ∂h/∂t = −[∂M/∂λ + ∂(N cos φ)/∂φ] / (R cos φ)
//     ∂M/∂t = −gD/(R cos φ) ∂h/∂λ + fN
//     ∂N/∂t = −gD/R ∂h/∂φ − fM
//
// The scheme is the staggered leapfrog (forward–backward) on an Arakawa C grid: h lies at the
// nodes, and the scaled fluxes m and n (see coefficients.hpp) on their east and north faces. The
// depth of land is NaN, which makes every face that touches it a reflecting wall. The Coriolis
// terms are averaged through the cells' corners, with the same weight in both equations, so that
// they do no work: R. Sadourny (1975), J. Atmos. Sci. 32(4).
//
// Below, a prime marks a new value, and the subscripts are compass directions.

#include <miniapp/series.hpp>
#include <miniapp/sweep.hpp>

#include "easywave/legacy/open_boundary.hpp"
#include "easywave/ocean/active_blocks.hpp"
#include "easywave/ocean/coefficients.hpp"
#include "easywave/ocean/flather.hpp"

namespace miniapp::easywave {

/// The parameters that all variants of the kernel share.
struct LongWaveSettings {
  /// The coefficients are indexed by global row.
  const RowCoefficients* rows;
  float time_step;
  float zero_threshold;
  float arrival_threshold;
  ActiveBlockView active;
  Recorder<float> recorder;
};

template <bool Rotating, OpenBoundary Condition>
struct LongWaves : LongWaveSettings {
  using Real = float;
  /// `corner` exists only with rotation. It is the Coriolis weight c of a node's north-east corner.
  enum Fields { h, m, n, depth, peak, arrival, corner };
  static constexpr int sums = 0;
  static constexpr auto roles = [] {
    using enum sweep::Role;
    if constexpr (Rotating) {
      return std::array{evolving, evolving, evolving, constant, accumulator, accumulator, constant};
    } else {
      return std::array{evolving, evolving, evolving, constant, accumulator, accumulator};
    }
  }();

  /// With rotation, n needs the new m and takes a third stage. Without it, the fluxes share one.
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
  /// A GPU holds a temporal block in registers. It therefore runs few warps, each with many
  /// registers, and takes one step fewer with rotation's extra field and stage. A CPU holds the
  /// block in cache, where a row of 576 floats takes 2.25 KiB for each field and step. GPUs
  /// exchange halos every 12 or 16 steps, a whole number of blocks on NVIDIA's. A GPU thread near
  /// the boundary gets only one column, since the boundary condition is costly.
  static constexpr sweep::Tuning tuning{.gpu_depth = Rotating || on_amd_gpu ? 3 : 4,
                                        .cpu_depth = Rotating ? 8 : 12,
                                        .gpu_warps = 8,
                                        .cpu_columns = 576,
                                        .cpu_rows = 2,
                                        .gpu_sweeps_per_exchange = Rotating ? 12 : 16,
                                        .gpu_narrow_boundary = true};

  /// Continuity, with the row's coefficients a:
  ///
  ///     h′ = h − a_east·(m − m_w) − a_north·n + a_south·n_s
  ///
  /// A node on an open boundary follows its radiation condition instead. The stage also accumulates
  /// the maximum height and the arrival time.
  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*mass*/, Cell& cell) const {
    const RowCoefficients& row = cell.row;
    float height = multiply_add(row.east, cell.west(m) - cell(m), cell(h));
    height = multiply_add(row.north, -cell(n), height);
    height = multiply_add(row.south, cell.south(n), height);
    // Both heights are computed and one is selected, since a branch would slow a GPU and keep a CPU
    // from vectorising.
    const float at_boundary = Condition == OpenBoundary::flather
                                  ? flather_height<LongWaves>(cell, height)
                                  : easywave_height<LongWaves>(cell);
    height = is_interior(cell) ? height : at_boundary;
    const float amplitude = math::fabs(height);
    height = amplitude < (is_interior(cell) ? zero_threshold : 0) ? 0 : height;
    const float now = static_cast<float>(static_cast<int>(cell.sweep)) * time_step;
    const float earliest = smaller(cell(arrival), now);
    cell.set(h, height);
    cell.set(peak, larger(height, cell(peak)));
    cell.set(arrival, amplitude > arrival_threshold ? earliest : cell(arrival));
  }

  /// Eastward momentum:
  ///
  ///     m′ = m + (D + D_e)·[h′ − h′_e + c·(n + n_e) + c_s·(n_s + n_se)]
  ///
  /// Without rotation c is 0, and this stage also makes n′ = n + (D + D_n)·(h′ − h′_n).
  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<1> /*fluxes*/, Cell& cell) const {
    float force = cell(h) - cell.east(h);
    if constexpr (Rotating) {
      force = multiply_add(cell(corner), cell(n) + cell.east(n), force);
      force = multiply_add(cell.south(corner), cell.south(n) + cell(n, 1, -1), force);
    } else {
      cell.set(n, advanced_flux<n, 0, 1>(cell, cell(h) - cell.north(h)));
    }
    cell.set(m, advanced_flux<m, 1, 0>(cell, force));
  }

  /// Northward momentum with rotation, where b is `n_from_m` and b_n is `n_from_next_m`:
  ///
  ///     n′ = n + (D + D_n)·[h′ − h′_n − b·(c·m′ + c_w·m′_w) − b_n·(c·m′_n + c_w·m′_nw)]
  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<2> /*northward flux*/, Cell& cell) const {
    const float here = multiply_add(cell(corner), cell(m), cell.west(corner) * cell.west(m));
    const float next =
        multiply_add(cell(corner), cell.north(m), cell.west(corner) * cell(m, -1, 1));
    float force = multiply_add(-cell.row.n_from_m, here, cell(h) - cell.north(h));
    force = multiply_add(-cell.row.n_from_next_m, next, force);
    cell.set(n, advanced_flux<n, 0, 1>(cell, force));
  }

  [[nodiscard]] KOKKOS_FUNCTION RowCoefficients row(int y) const { return rows[y]; }

  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    return active.trimmed(tile);
  }

  void watch(Index sweep, int j, int x0, int x1, const float* heights) const {
    recorder.record_row(sweep + 1, j, x0, x1, heights);
  }

private:
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_interior(const Cell& cell) {
    return cell.has_west & cell.has_east & cell.has_south & cell.has_north;
  }

  /// Returns flux + (D + D_neighbour)·force. Beside land the sum is NaN, which `larger` turns
  /// into 0.
  template <int Flux, int Dx, int Dy, class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static float advanced_flux(const Cell& cell, float force) {
    const float face = larger(cell(depth) + cell(depth, Dx, Dy), 0.0F);
    return multiply_add(face, force, cell(Flux));
  }
};

}  // namespace miniapp::easywave

#pragma once

// A leap-frog step of the linear long-wave equations on a staggered grid: the height h is at the
// nodes, and the fluxes m and n are on their east and north faces (in the units that
// coefficients.hpp gives). The depth of land is NaN, which closes every face that touches it.

#include <limits>

#include "physics/easywave/activity.hpp"
#include "physics/easywave/coefficients.hpp"
#include "physics/easywave/earth.hpp"
#include "physics/easywave/gauges.hpp"
#include "sweep/pass.hpp"

namespace miniapp::easywave {

template <bool Rotating>
struct LongWaves {
  using Real = float;
  using Role = sweep::Role;
  enum Fields { h, m, n, depth, peak, arrival };
  static constexpr int sums = 0;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::evolving,
                                    Role::constant, Role::tally,    Role::tally};

  /// Without rotation, neither flux needs the other, and they share a stage.
  static constexpr auto stages = [] {
    using namespace sweep;
    const Stage mass =
        Stage().reads(m, west).reads(n, south).writes(h).writes(peak).writes(arrival);
    const Stage eastward = Stage().reads(h, east).reads(depth, east).writes(m);
    if constexpr (Rotating) {
      const Stage northward = Stage().reads(h, north).reads(depth, north).writes(n);
      return std::array{mass, eastward.reads(n, south | east | south_east),
                        northward.reads(m, west | north | north_west)};
    } else {
      return std::array{mass, eastward.reads(h, north).reads(depth, north).writes(n)};
    }
  }();
  static constexpr sweep::Tuning tuning{.gpu_depth = Rotating ? 3 : 4,
                                        .cpu_depth = Rotating ? 4 : 8,
                                        .gpu_warps = 8,
                                        .cpu_columns = 576,
                                        .cpu_rows = 2};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*mass*/, Cell& cell) const {
    const Row& row = cell.row;
    float height = multiply_add(row.east, cell.west(m) - cell(m), cell(h));
    height = multiply_add(row.north, -cell(n), height);
    height = multiply_add(row.south, cell.south(n), height);
    // The outermost nodes follow a rule of their own, and keep no records.
    // There is no branch: it would slow a GPU, and keep a CPU from vectorising.
    height = is_inner(cell) ? height : 0;
    const float amplitude = math::fabs(height);
    height = amplitude < least_height ? 0 : height;
    const float now = static_cast<float>(static_cast<int>(cell.sweep)) * time_step;
    const float earliest = smaller(cell(arrival), now);
    const float at_edge = open_edge_height(cell, row);
    cell.set(h, is_inner(cell) ? height : at_edge);
    cell.set(peak, larger(height, cell(peak)));
    cell.set(arrival, amplitude > arrival_height ? earliest : cell(arrival));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<1> /*fluxes*/, Cell& cell) const {
    float flux = pushed<m, 1, 0>(cell);
    if constexpr (Rotating) {
      const float around = cell(n) + cell.south(n) + cell.east(n) + cell(n, 1, -1);
      const float turned = multiply_add(cell.row.m_from_n, around, flux);
      flux = is_inner(cell) && cell(depth) + cell.east(depth) > 0 ? turned : flux;
    } else {
      cell.set(n, pushed<n, 0, 1>(cell));
    }
    cell.set(m, flux);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<2> /*northward flux*/, Cell& cell) const {
    const Row& row = cell.row;
    const float flux = pushed<n, 0, 1>(cell);
    float turned = multiply_add(-row.n_from_m, cell(m) + cell.west(m), flux);
    turned = multiply_add(-row.n_from_next_m, cell.north(m) + cell(m, -1, 1), turned);
    cell.set(n, is_inner(cell) && cell(depth) + cell.north(depth) > 0 ? turned : flux);
  }

  [[nodiscard]] KOKKOS_FUNCTION Row row(int y) const { return rows[y]; }

  [[nodiscard]] KOKKOS_FUNCTION sweep::Tile trimmed(const sweep::Tile& tile) const {
    return awake.trimmed(tile);
  }

  void watch(Index sweep, int j, int x0, int x1, const float* heights) const {
    recorder.record_row(sweep + 1, j, x0, x1, heights);
  }

  /// For every row of the grid.
  const Row* rows;
  float time_step;
  float least_height;
  float arrival_height;
  AwakeBlocks awake;
  Recorder recorder;

private:
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_inner(const Cell& cell) {
    return cell.has_west & cell.has_east & cell.has_south & cell.has_north;
  }

  /// A face's flux after the slope of the surface has driven it for a step.
  template <int Flux, int Dx, int Dy, class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static float pushed(const Cell& cell) {
    const float face = larger(cell(depth) + cell(depth, Dx, Dy), 0.0F);
    return multiply_add(face, cell(h) - cell(h, Dx, Dy), cell(Flux));
  }

  /// The height of a wave that leaves with the flux that is there: ±|flux| / √(gD).
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION static float open_edge_height(const Cell& cell, const Row& row) {
    // Faces past the edge carry nothing, so each sum is of the one or two that exist. Across an
    // edge, u and v point outward.
    const bool between_columns = cell.has_west & cell.has_east;
    const bool between_rows = cell.has_south & cell.has_north;
    const float u_share = between_columns ? 0.5F : (cell.has_west ? 1.0F : -1.0F);
    const float v_share = between_rows ? 0.5F : (cell.has_south ? 1.0F : -1.0F);
    const float u = (cell(m) + cell.west(m)) * row.m_unit * u_share;
    const float v = (cell(n) + cell.south(n)) * (row.n_unit * v_share);
    const float size =
        root_of_ratio(multiply_add(u, u, v * v), static_cast<float>(gravity) * cell(depth));
    return (between_rows ? u : v) < 0 ? -size : size;
  }

  /// √(a / b), or 0 if b is NaN.
  KOKKOS_FORCEINLINE_FUNCTION static float root_of_ratio(float a, float b) {
#ifdef MINIAPP_COMPILING_FOR_GPU
    // An exact quotient and root are subroutines here, and the whole pass would wait for them.
    const float root = a * math::rsqrt(a * b);
    return a * b >= std::numeric_limits<float>::min() ? root : 0;
#else
    return larger(math::sqrt(a / b), 0.0F);
#endif
  }
};

}  // namespace miniapp::easywave

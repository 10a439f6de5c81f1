#pragma once

// A leap-frog step of the linear long-wave equations on a staggered grid: the height h is at the
// nodes, and the fluxes m and n are on their east and north faces (in the units that
// coefficients.hpp gives). The depth of land is NaN, which closes every face that touches it.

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
  static constexpr sweep::Tuning tuning{.gpu_depth = Rotating ? 2 : 4,
                                        .cpu_depth = Rotating ? 4 : 8,
                                        .gpu_warps = 12,
                                        .cpu_columns = 576};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*mass*/, Cell& cell) const {
    const Row& row = rows[cell.y];
    float height = multiply_add(row.east, cell.west(m) - cell(m), cell(h));
    height = multiply_add(-row.north, cell(n), height);
    height = multiply_add(row.south, cell.south(n), height);
    const float amplitude = math::fabs(height);
    height = amplitude < least_height ? 0 : height;
    if (is_inner(cell)) {
      const float now = static_cast<float>(cell.sweep) * time_step;
      cell.set(h, height);
      cell.set(peak, larger(height, cell(peak)));
      if (amplitude > arrival_height) cell.set(arrival, smaller(cell(arrival), now));
    } else {
      cell.set(h, open_edge_height(cell, row));
    }
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<1> /*fluxes*/, Cell& cell) const {
    float flux = pushed<m, 1, 0>(cell);
    if constexpr (Rotating) {
      const float around = cell(n) + cell.south(n) + cell.east(n) + cell(n, 1, -1);
      const float turned = multiply_add(rows[cell.y].m_from_n, around, flux);
      flux = is_inner(cell) && cell(depth) + cell.east(depth) > 0 ? turned : flux;
    } else {
      cell.set(n, pushed<n, 0, 1>(cell));
    }
    cell.set(m, flux);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<2> /*northward flux*/, Cell& cell) const {
    const Row& row = rows[cell.y];
    const float flux = pushed<n, 0, 1>(cell);
    float turned = multiply_add(-row.n_from_m, cell(m) + cell.west(m), flux);
    turned = multiply_add(-row.n_from_next_m, cell.north(m) + cell(m, -1, 1), turned);
    cell.set(n, is_inner(cell) && cell(depth) + cell.north(depth) > 0 ? turned : flux);
  }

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
    // Faces past the edge carry nothing, so each sum is of the one or two that exist.
    const float eastward = row.m_unit * (cell(m) + cell.west(m));
    const float northward = row.n_unit * (cell(n) + cell.south(n));
    const bool between_columns = cell.has_west & cell.has_east;
    const bool between_rows = cell.has_south & cell.has_north;
    const float u = between_columns ? eastward / 2 : eastward;
    const float v = between_rows ? northward / 2 : northward;
    const float outward = between_rows ? (cell.has_west ? u : -u) : (cell.has_south ? v : -v);
    const float size = math::sqrt((u * u + v * v) / (static_cast<float>(gravity) * cell(depth)));
    return cell(depth) > 0 ? (outward < 0 ? -size : size) : 0;
  }
};

}  // namespace miniapp::easywave

#include "easywave/coast/scheme/cfl.hpp"

#include <limits>

#include <miniapp/approximate.hpp>
#include <miniapp/sweep.hpp>

namespace miniapp::easywave::coast {
namespace {

constexpr auto g = static_cast<float>(gravity);
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The Courant numbers that a step may reach, and the weight of the speed that is still to come.
struct Allowance {
  float high_waves;
  float low_waves;
  float flow;
  float foresight;
};

/// Gives the square of the greatest Courant number for a step of one second, in allowances.
struct SquaredRate {
  /// A dam between the depths a and b breaks at up to 2·(√(ga) − √(gb)). This bound on that speed
  /// is exact for a dry bed, and takes one root.
  KOKKOS_FORCEINLINE_FUNCTION float jump_speed(float level_a, float level_b, float sill) const {
    const float high = larger(larger(level_a, level_b) - sill, 0.0F);
    const float low = larger(smaller(level_a, level_b) - sill, 0.0F);
    return 2 * allowed.foresight * (high - low) *
           approximate::sqrt(g * approximate::reciprocal(larger(high, dry_depth)));
  }

  /// The cell has neighbours at dx and dy, each of which is 1, or 0 on the boundary. `driven` is
  /// the level that a series will bring to it.
  KOKKOS_FORCEINLINE_FUNCTION float at(int i, int j, int dx, int dy, float driven) const {
    const float level = surface[j * pitch + i];
    const float floor = bed[j * pitch + i];
    const auto jump = [&](Index next) {
      return jump_speed(level, surface[next], larger(floor, bed[next]));
    };
    const float highest = larger(level, driven);
    const float celerity = approximate::sqrt(g * larger(highest - floor, 0.0F));
    const float along_x = math::fabs(u[j * pitch + i]);
    const float along_y = math::fabs(v[j * pitch + i]);
    const float inverse_width = rows[j].inverse_width;
    const float coming_x = along_x + jump(j * pitch + i + dx);
    const float coming_y = along_y + jump((j + dy) * pitch + i);
    const auto wave = [&](float speed) {
      // At a Froude number of 0.1, the factor 3 makes the two terms about equal.
      const float fastest = celerity + speed;
      return smaller((fastest + 3 * larger(coming_x, coming_y)) * low_weight,
                     fastest * high_weight);
    };
    const float wave_x = wave(along_x) * inverse_width;
    const float wave_y = wave(along_y) * inverse_height;
    float flow = coming_x * inverse_width + coming_y * inverse_height;
    if (driven > -infinity) {
      flow += jump_speed(highest, level, floor) * larger(inverse_width, inverse_height);
    }
    const float rate = larger(wave_x * wave_x + wave_y * wave_y, flow * flow * flow_weight);
    return level + along_x + along_y < infinity ? rate : infinity;
  }

  KOKKOS_FORCEINLINE_FUNCTION float at_edge(int i, int j) const {
    const bool is_east = i + 1 == boundary.x1;
    const bool is_north = j + 1 == boundary.y1;
    float driven = -infinity;
    if (i == boundary.x0) driven = larger(highest_levels[west], driven);
    if (is_east) driven = larger(highest_levels[east], driven);
    if (j == boundary.y0) driven = larger(highest_levels[south], driven);
    if (is_north) driven = larger(highest_levels[north], driven);
    return at(i, j, is_east ? 0 : 1, is_north ? 0 : 1, driven);
  }

  /// A CPU takes a whole row for the first of its cells, in a loop that vectorises.
  KOKKOS_FUNCTION double operator()(int i, int j) const {
    if (on_gpu || j == boundary.y0 || j + 1 == boundary.y1) return at_edge(i, j);
    if (i > 0) return 0;
    float greatest = larger(at_edge(0, j), at_edge(width - 1, j));
#ifndef MINIAPP_COMPILING_FOR_GPU
#pragma omp simd reduction(max : greatest)
#endif
    for (int k = 1; k < width - 1; ++k) greatest = larger(at(k, j, 1, 1, -infinity), greatest);
    return greatest;
  }

  const float* surface;
  const float* bed;
  const float* u;
  const float* v;
  Index pitch;
  int width;
  const RowMetric* rows;
  float inverse_height;
  sweep::Tile boundary;
  float dry_depth;
  std::array<float, sides.size()> highest_levels;
  Allowance allowed;
  float high_weight = 1 / allowed.high_waves;
  float low_weight = 1 / allowed.low_waves;
  float flow_weight = 1 / (allowed.flow * allowed.flow);
};

double step_within(const Allowance& allowed, const FlowLimits& limits, const Decomposition& mesh) {
  const GridView& flow = limits.flow;
  const SquaredRate rate{flow.surface.origin(),
                         flow.bed.origin(),
                         flow.u.origin(),
                         flow.v.origin(),
                         flow.bed.pitch(),
                         static_cast<int>(mesh.owned().width()),
                         flow.rows,
                         1 / flow.height,
                         sweep::boundary_of(mesh),
                         limits.dry_depth,
                         limits.highest_levels,
                         allowed};
  return 1 / std::sqrt(max_over_cells("coast: CFL limit", mesh, rate));
}

}  // namespace

double FlowLimits::longest_step(const Decomposition& mesh) const {
  const auto low_waves = static_cast<float>(is_driven ? wave_courant : calm_courant);
  return step_within({static_cast<float>(wave_courant), low_waves, 0.5F, 1}, *this, mesh);
}

double FlowLimits::unstable_step(const Decomposition& mesh) const {
  FlowLimits present = *this;
  present.highest_levels.fill(-infinity);
  return step_within({1, 1, 1, 0}, present, mesh);
}

}  // namespace miniapp::easywave::coast

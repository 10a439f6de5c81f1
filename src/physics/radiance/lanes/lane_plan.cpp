#include "radiance/lanes/lane_plan.hpp"

#include <algorithm>
#include <limits>

#include <miniapp/device.hpp>
#include <miniapp/text.hpp>

#include "radiance/kernels/warp_rays.hpp"
#include "radiance/lanes/package.hpp"

namespace miniapp::radiance {
namespace {

constexpr double mebibyte = 1 << 20;

/// Refraction makes a ray somewhat longer than expected, so an eighth is added. A lane grows if
/// that is too little.
int point_capacity(const Scene& scene) {
  return static_cast<int>(1.125 * std::ranges::max(scene.expected_points)) + 8;
}

double bytes_of(const LaneShape& shape, const Scene& scene, int tables, int grids) {
  const auto gases = static_cast<double>(scene.gases.size());
  // These are the arrays of a Workspace: six doubles and one for each window, and four bytes for
  // each gas, for each table, and for each of a grid's two curves and three weights.
  const double point =
      sizeof(double) * (6. + scene.window_count) + sizeof(float) * (gases + 5. * grids + tables);
  const double ray =
      shape.points * point + 2. * sizeof(double) * scene.channels() + sizeof(LineOfSight);
  // On a CPU, the package and the staging area take the same memory as the lane.
  const double copies = device::is_gpu() ? 1 : 3;
  const double level = copies * (sizeof(Level) + sizeof(double) * (gases + scene.window_count));
  return static_cast<double>(round_up<Index>(shape.rays, warp_rays())) * ray + shape.levels * level;
}

}  // namespace

LanePlan plan_lanes(const Parameters& parameters, const Scene& scene, const Jobs& jobs, int tables,
                    int grids, double free_bytes) {
  const Index warp = warp_rays();
  const int points = point_capacity(scene);
  const Index all_jobs = jobs.size() * scene.profiles_in_each;
  Index levels = 0;
  for (const Profile& profile : scene.profiles) levels = std::max<Index>(levels, profile.levels());
  const auto plan_for = [&](Index rays) {
    const Index all_levels = std::min(rays, jobs.profiles() * scene.profiles_in_each) * levels;
    const Index tasks = std::max({points, tables, scene.channels()});
    if (std::max(all_levels, (rays + warp) * tasks) > std::numeric_limits<int>::max() / 2) {
      parameters.refuse("lanes.package_rays", "is too large for this case");
    }
    const LaneShape shape{static_cast<int>(rays), points, static_cast<int>(all_levels)};
    return LanePlan{1, shape, bytes_of(shape, scene, tables, grids)};
  };

  // A GPU needs many rays to be busy; a CPU, enough to be worth bringing each table into cache. A
  // fifth of the free memory is left to others, and one lane takes at most half of the rest.
  const double usable = 0.8 * free_bytes;
  const double lane_bytes = std::min((device::is_gpu() ? 1024 : 256) * mebibyte, usable / 2);
  const double fitting = std::clamp(lane_bytes / plan_for(warp).bytes, 1., 256.);
  const Index rays = parameters.has("lanes.package_rays") ? parameters.integer("lanes.package_rays")
                                                          : warp * static_cast<Index>(fitting);
  LanePlan plan = plan_for(std::min(rays, all_jobs));

  if (parameters.has("lanes.count")) {
    plan.count = static_cast<int>(parameters.integer("lanes.count"));
  } else if (device::is_gpu()) {
    const auto useful = static_cast<double>(std::min<Index>(4, ceil_divide(all_jobs, rays)));
    plan.count = static_cast<int>(std::clamp(usable / plan.bytes, 1., useful));
  }
  if (plan.count * plan.bytes > free_bytes) {
    throw InputError(parameters.origin("lanes"),
                     fmt::format("{} lane(s) of {} rays need {}, but {} is free for this rank; "
                                 "lower lanes.count or lanes.package_rays",
                                 plan.count, plan.shape.rays, format_bytes(plan.count * plan.bytes),
                                 format_bytes(free_bytes)));
  }
  return plan;
}

}  // namespace miniapp::radiance

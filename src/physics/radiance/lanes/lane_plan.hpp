#pragma once

#include <miniapp/plugin.hpp>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// What a lane has room for. None of it grows with the rays of the run.
struct LaneShape {
  int rays;
  int points;  ///< Of one ray.
  int levels;  ///< Of all the profiles in a package.
};

struct LanePlan {
  int count;
  LaneShape shape;
  double bytes;  ///< Of one lane.
};

/// From the `lanes` keys, or else from the memory that is free for this rank.
LanePlan plan_lanes(const Parameters& parameters, const Scene& scene, const Jobs& jobs, int tables,
                    int grids, double free_bytes);

}  // namespace miniapp::radiance

#pragma once

#include <miniapp/plugin.hpp>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// Gives the capacity of a lane. None of it grows with the number of rays in the run.
struct LaneShape {
  int rays;
  /// The most points that one ray may have.
  int points;
  /// The most levels that a package's profiles may have together.
  int levels;
};

struct LanePlan {
  int count;
  LaneShape shape;
  /// The memory that one lane takes.
  double bytes;
};

/// Sizes the lanes from the `lanes` keys, or else from the memory that is free for this rank.
LanePlan plan_lanes(const Parameters& parameters, const Scene& scene, const Jobs& jobs, int tables,
                    int grids, double free_bytes);

}  // namespace miniapp::radiance

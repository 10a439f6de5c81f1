#pragma once

// Decides where and for how long easyWave's open boundary condition is stable.

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// Says for how many steps the open boundaries follow easyWave's condition, before they change to
/// Flather's.
struct BoundarySchedule {
  /// Collective.
  static BoundarySchedule choose(const Parameters& parameters, const Patch& depth,
                                 const io::Lattice& lattice, double time_step,
                                 const Decomposition& mesh);

  Index easywave_steps = 0;
  /// If set, the case insists on easyWave's condition although it may blow up within a few steps.
  bool may_blow_up = false;
};

}  // namespace miniapp::easywave

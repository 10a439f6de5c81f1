#pragma once

#include <miniapp/plugin.hpp>

#include "easywave/legacy/boundary_schedule.hpp"
#include "easywave/relief/patch.hpp"
#include "easywave/relief/relief.hpp"

namespace miniapp::easywave {

/// Turns heights into depths. Land becomes NaN, and the sea is at least `grid.min_depth` deep.
Patch depth_of(Patch heights, const Parameters& parameters);

/// This rank's part of the sea floor, and the time step that suits the whole.
struct Bathymetry {
  /// `heights` covers the same nodes as `depth`. Collective.
  Bathymetry(const Parameters& parameters, const io::Lattice& grid, Patch heights,
             const Decomposition& mesh);

  io::Lattice lattice;
  /// The depth at the owned nodes and in a halo of one node, as far as the grid reaches.
  Patch depth;
  double time_step = 0;
  BoundarySchedule boundaries;
};

}  // namespace miniapp::easywave

#pragma once

#include <miniapp/plugin.hpp>

#include "easywave/ocean/time_step.hpp"
#include "easywave/relief/patch.hpp"
#include "easywave/relief/relief.hpp"

namespace miniapp::easywave {

/// The relief at some nodes, and at one more each way where there is one.
Patch heights_around(const Relief& relief, const Box& nodes);
/// Turns heights into depths.
Patch depth_of(Patch heights, const Parameters& parameters);

/// Cuts that give the rows, and the columns, of ranks equal areas of sea. Collective.
Partition split_by_sea(const Parameters& parameters, const Extent& nodes, const Split& split,
                       const Communicator& comm);

/// This rank's part of the sea floor, and the time step that suits the whole.
struct Bathymetry {
  /// Collective.
  Bathymetry(const Parameters& parameters, const Decomposition& mesh);

  io::Lattice lattice;
  /// The owned nodes, and one more each way where there is one.
  Patch depth;
  double time_step = 0;
  EdgeRules edges;
};

}  // namespace miniapp::easywave

#pragma once

// The limits on the time step. With c = √(gh), they are
//
//     waves:  Δt·√((c + |u|)²/Δx² + (c + |v|)²/Δy²) ≤ 0.7
//     flow:   Δt·(|u|/Δx + |v|/Δy) ≤ 0.5
//
// Bores are stable up to about 0.8, but small waves up to 1. So the first limit rises to 0.9 as the
// Froude number falls from 0.1 to 0, as it does in the deep sea, which mostly sets the step. The
// second limit keeps depths positive. It and the Froude number also count the speed that a jump in
// the surface is about to cause.

#include <array>

#include "easywave/coast/boundary.hpp"
#include "easywave/coast/scheme/state.hpp"

namespace miniapp::easywave::coast {

struct FlowLimits {
  /// Returns the longest step within both limits, which is 0 if the flow is no longer finite.
  [[nodiscard]] double longest_step(const Decomposition& mesh) const;
  /// Returns the step at which the present waves or flow cross a whole cell.
  [[nodiscard]] double unstable_step(const Decomposition& mesh) const;

  /// It needs one layer of ghost cells.
  GridView flow;
  float dry_depth;
  /// The highest level that each side's series will bring, or −∞.
  std::array<float, sides.size()> highest_levels;
  /// A driven boundary can bring a bore at any time, so the limit then stays at 0.7.
  bool is_driven = false;
};

}  // namespace miniapp::easywave::coast

#pragma once

// A nest's own flow gives no warning of a flood that is about to enter it, least of all while it is
// dry. So its step also has to suit the water that approaches in its parent.

#include <miniapp/mesh.hpp>

#include "easywave/coast/grid.hpp"
#include "easywave/nests/layout.hpp"

namespace miniapp::easywave::nests {

class Lookout {
public:
  /// It borrows the parent, and looks as far as a flood can run in so many of the parent's steps.
  Lookout(const coast::Grid& parent, const Place& place, Index parent_steps);

  /// Tests whether a flood from beyond the parent could reach the nest in that time.
  [[nodiscard]] bool sees_boundary() const { return sees_boundary_; }
  /// Returns the greatest speed, in m/s, with which the water in sight could run onto dry land.
  /// Collective; it waits for the device.
  [[nodiscard]] double flood_speed() const;

private:
  const coast::Grid* parent_;
  Box in_sight_;
  bool sees_boundary_;
  /// The cells in sight form a mesh of their own, which is cut as the parent is.
  Decomposition mesh_;
};

}  // namespace miniapp::easywave::nests

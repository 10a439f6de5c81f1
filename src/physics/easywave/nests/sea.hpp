#pragma once

// What a nest sees of the grid that it lies in, whichever equations that grid solves.

#include <vector>

#include <miniapp/mesh.hpp>

namespace miniapp::easywave::nests {

/// A grid's present flow. It is valid until the grid's next step.
struct Sea {
  Field<float> surface;
  /// The bed's height or, in the linear model, its depth, which is NaN on land.
  Field<float> floor;
  /// The velocities on the east and north faces or, in the linear model, the scaled fluxes.
  Field<float> east;
  Field<float> north;
};

/// The factors that turn the fluxes through one row's faces into m³/s.
struct FaceScales {
  float east;
  float north;
};

/// The part of a parent that does not change.
struct Parent {
  Decomposition mesh;
  bool is_linear;
  /// They are indexed by global row.
  std::vector<FaceScales> rows;
};

}  // namespace miniapp::easywave::nests

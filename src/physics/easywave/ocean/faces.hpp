#pragma once

// The stencil of a node, as the stability analyses on the host see it.

#include <array>
#include "easywave/ocean/coefficients.hpp"
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// One of the four faces of a node.
struct Face {
  /// The neighbour on the other side of the face.
  Index x;
  Index y;
  /// The sum of the two nodes' depths, or 0 if it is closed.
  float depth;
  /// The face's term in the node's row of the discrete wave operator. Stability needs the four
  /// terms to add up to less than 2.
  float stiffness;
  /// The factor that converts the face's scaled flux to m²/s.
  float unit;
};

inline std::array<Face, 4> faces_of(const Patch& depth, Index x, Index y,
                                    const RowCoefficients& row) {
  const auto face = [&](Index to_x, Index to_y, float fall, float unit) {
    const bool is_open = depth.box.contains(to_x, to_y) && is_sea(depth(to_x, to_y));
    const float water = is_open ? depth(x, y) + depth(to_x, to_y) : 0;
    return Face{to_x, to_y, water, fall * water, unit};
  };
  return {face(x - 1, y, row.east, row.m_unit), face(x + 1, y, row.east, row.m_unit),
          face(x, y - 1, row.south, row.n_unit), face(x, y + 1, row.north, row.n_unit)};
}

}  // namespace miniapp::easywave

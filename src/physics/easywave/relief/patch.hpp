#pragma once

#include <vector>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// The depth of land is NaN, for which this comparison is false.
inline bool is_sea(float depth) { return depth > 0; }

/// Holds values on a box of nodes in host memory, and is addressed by global indices.
struct Patch {
  Box box;
  std::vector<float> values;

  float& operator()(Index x, Index y) { return values[(y - box.y0) * box.width() + x - box.x0]; }
  float operator()(Index x, Index y) const {
    return values[(y - box.y0) * box.width() + x - box.x0];
  }
};

/// Returns the nodes that are not on an open boundary. On a periodic grid, these include one ghost
/// column on either side.
constexpr Box interior_nodes(const Extent& nodes, bool is_periodic) {
  const Index margin = is_periodic ? -1 : 1;
  return {margin, nodes.x - margin, 1, nodes.y - 1};
}

/// Cuts a box into bands of rows, of 1 MiB of floats by default. Fields pass through the host band
/// by band, so that no second copy of a whole field is needed.
inline std::vector<Box> bands_of(const Box& box, Index nodes_in_band = Index{1} << 18) {
  std::vector<Box> bands;
  if (box.empty()) return bands;
  const Index rows = ceil_divide(nodes_in_band, box.width());
  for (Index y = box.y0; y < box.y1; y += rows) {
    bands.push_back({box.x0, box.x1, y, std::min(y + rows, box.y1)});
  }
  return bands;
}

}  // namespace miniapp::easywave

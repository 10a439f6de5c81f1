#pragma once

#include <vector>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// The depth of land is NaN.
inline bool is_sea(float depth) { return depth > 0; }

/// Values on a box of nodes, in host memory, by global indices.
struct Patch {
  Box box;
  std::vector<float> values;

  float& operator()(Index x, Index y) { return values[(y - box.y0) * box.width() + x - box.x0]; }
  float operator()(Index x, Index y) const {
    return values[(y - box.y0) * box.width() + x - box.x0];
  }
};

/// All but the nodes of the open edges. Around the globe, that includes the columns past the seam.
constexpr Box inner_nodes(const Extent& nodes, bool is_periodic) {
  const Index margin = is_periodic ? -1 : 1;
  return {margin, nodes.x - margin, 1, nodes.y - 1};
}

}  // namespace miniapp::easywave

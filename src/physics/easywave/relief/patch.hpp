#pragma once

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Values on a box of nodes in host memory, addressed by global indices.
using Patch = HostArray<float>;

/// The depth of land is NaN, for which this comparison is false.
inline bool is_sea(float depth) { return depth > 0; }

/// Returns the nodes that are not on an open boundary. On a periodic grid, these include one ghost
/// column on either side.
constexpr Box interior_nodes(const Extent& nodes, bool is_periodic) {
  const Index margin = is_periodic ? -1 : 1;
  return {margin, nodes.x - margin, 1, nodes.y - 1};
}

}  // namespace miniapp::easywave

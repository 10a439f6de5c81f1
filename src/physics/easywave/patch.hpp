#pragma once

#include <vector>

#include "core/box.hpp"

namespace miniapp::easywave {

/// Values on a box of nodes, in host memory, by global indices.
struct Patch {
  Box box;
  std::vector<float> values;

  float& operator()(Index x, Index y) { return values[(y - box.y0) * box.width() + x - box.x0]; }
  float operator()(Index x, Index y) const {
    return values[(y - box.y0) * box.width() + x - box.x0];
  }
};

/// Fields pass through the host in bands of rows, so that none is ever held twice.
inline std::vector<Box> bands_of(const Box& box) {
  constexpr Index nodes_in_band = Index{1} << 18;
  std::vector<Box> bands;
  if (box.empty()) return bands;
  const Index rows = ceil_divide(nodes_in_band, box.width());
  for (Index y = box.y0; y < box.y1; y += rows) {
    bands.push_back({box.x0, box.x1, y, std::min(y + rows, box.y1)});
  }
  return bands;
}

}  // namespace miniapp::easywave

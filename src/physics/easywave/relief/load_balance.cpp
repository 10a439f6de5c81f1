#include "easywave/relief/load_balance.hpp"
#include <algorithm>
#include <span>
#include <vector>

namespace miniapp::easywave {

Partition split_by_sea(Inputs& inputs, const Extent& nodes, const Split& split,
                       const Communicator& comm) {
  if (split == Split{}) return {nodes, split};
  // Land is skipped, but it shares tiles with the sea and takes memory, so it gets some weight. A
  // quarter also keeps the area of a rank's rows or columns within four times the mean.
  constexpr double land_cost = 0.25;
  // Sampling this many rows places a cut to 0.2 % of the grid's height without reading it all.
  constexpr Index rows_sampled = 512;
  const std::vector<Index> bands = even_cuts(nodes.y, std::min(nodes.y, rows_sampled));
  const std::vector<Index> shares = even_cuts(std::ssize(bands) - 1, comm.size());
  std::vector<double> columns(nodes.x);
  std::vector<double> rows(nodes.y);
  comm.share_failure([&] {
    const Relief& relief = inputs.relief();
    for (Index band = shares[comm.rank()]; band < shares[comm.rank() + 1]; ++band) {
      const Index y = (bands[band] + bands[band + 1]) / 2;
      const std::vector<float> heights = relief.window().read({0, nodes.x, y, y + 1});
      double row = 0;
      for (Index x = 0; x < nodes.x; ++x) {
        const double cost = heights[x] > 0 ? land_cost : 1;
        columns[x] += cost;
        row += cost;
      }
      std::fill(rows.begin() + bands[band], rows.begin() + bands[band + 1], row);
    }
  });
  comm.sum(std::span(columns));
  comm.sum(std::span(rows));
  return {weighted_cuts(columns, split.x), weighted_cuts(rows, split.y)};
}

}  // namespace miniapp::easywave

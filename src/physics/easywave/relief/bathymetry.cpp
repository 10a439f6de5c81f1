#include "easywave/relief/bathymetry.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace miniapp::easywave {
namespace {

constexpr float land = std::numeric_limits<float>::quiet_NaN();

/// An open edge needs water behind it.
void close_edges_behind_land(Patch& depth, const Extent& nodes, bool is_periodic) {
  const auto close = [&](Index x, Index y, Index dx, Index dy) {
    if (!depth.box.contains(x, y) || !depth.box.contains(x + dx, y + dy)) return;
    if (!is_sea(depth(x + dx, y + dy))) depth(x, y) = land;
  };
  for (Index x = depth.box.x0; x < depth.box.x1; ++x) {
    close(x, 0, 0, 1);
    close(x, nodes.y - 1, 0, -1);
  }
  for (Index y = depth.box.y0; y < depth.box.y1 && !is_periodic; ++y) {
    close(0, y, 1, 0);
    close(nodes.x - 1, y, -1, 0);
  }
}

}  // namespace

Patch heights_around(const Relief& relief, const Box& nodes) {
  if (nodes.empty()) return {};
  const io::Window& window = relief.window();
  const Index beyond = window.circles_globe() ? 1 : 0;
  const auto [columns, rows] = window.lattice().nodes;
  const Box box = nodes.grown(1).clipped_to({-beyond, columns + beyond, 0, rows});
  return {box, window.read(box)};
}

Patch depth_of(Patch heights, const Parameters& parameters) {
  const auto least = static_cast<float>(parameters.real("grid.min_depth"));
  for (float& value : heights.values) value = value > 0 ? land : std::max(-value, least);
  return heights;
}

Partition split_by_sea(const Parameters& parameters, const Extent& nodes, const Split& split,
                       const Communicator& comm) {
  if (split == Split{}) return {nodes, split};
  // Land is not free: it shares tiles with the sea, and takes memory.
  constexpr double land_cost = 0.25;
  constexpr Index rows_sampled = 512;
  const std::vector<Index> bands = even_cuts(nodes.y, std::min(nodes.y, rows_sampled));
  const std::vector<Index> shares = even_cuts(std::ssize(bands) - 1, comm.size());
  std::vector<double> columns(nodes.x);
  std::vector<double> rows(nodes.y);
  comm.share_failure([&] {
    const Relief relief(parameters);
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

Bathymetry::Bathymetry(const Parameters& parameters, const Decomposition& mesh) {
  const Communicator& comm = mesh.comm;
  const Box owned = mesh.owned();
  comm.share_failure([&] {
    const Relief relief(parameters);
    lattice = relief.window().lattice();
    depth = heights_around(relief, owned);
  });
  review_markers(parameters, depth, owned, comm);
  depth = depth_of(std::move(depth), parameters);

  StepLimits limits(parameters, lattice);
  limits.include(depth, owned);
  limits.join(comm);
  time_step = limits.checked();
  close_edges_behind_land(depth, mesh.cells(), mesh.periodic.x);
  edges = EdgeRules::choose(parameters, depth, lattice, time_step, mesh);
}

}  // namespace miniapp::easywave

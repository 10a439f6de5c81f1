#include "easywave/relief/bathymetry.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "easywave/ocean/time_step.hpp"

namespace miniapp::easywave {
namespace {

constexpr float land = std::numeric_limits<float>::quiet_NaN();

/// Turns a boundary node into land if its inward neighbour is land, since no wave could reach it
/// from the interior.
void close_boundaries_behind_land(Patch& depth, const Extent& nodes, bool is_periodic) {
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

Patch depth_of(Patch heights, const Parameters& parameters) {
  const auto least = static_cast<float>(parameters.real("grid.min_depth"));
  for (float& value : heights.values) value = value > 0 ? land : std::max(-value, least);
  return heights;
}

Bathymetry::Bathymetry(const Parameters& parameters, const io::Lattice& grid, Patch heights,
                       const Decomposition& mesh)
    : lattice(grid), depth(std::move(heights)) {
  const Communicator& comm = mesh.comm;
  const Box owned = mesh.owned();
  check_nodata(parameters, depth, owned, comm);
  depth = depth_of(std::move(depth), parameters);

  StepLimits limits(parameters, lattice);
  limits.include(depth, owned);
  limits.reduce(comm);
  time_step = limits.checked();
  close_boundaries_behind_land(depth, mesh.cells(), mesh.periodic.x);
  boundaries = BoundarySchedule::choose(parameters, depth, lattice, time_step, mesh);
}

}  // namespace miniapp::easywave

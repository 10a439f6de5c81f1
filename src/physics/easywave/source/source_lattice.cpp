#include "easywave/source/source_lattice.hpp"

#include <algorithm>
#include <limits>

#include "easywave/earth.hpp"

namespace miniapp::easywave {
namespace {

/// Drops the nodes that are outside from both ends, and returns how many went from the front.
Index trim_to_inside(std::vector<AxisPosition>& nodes) {
  while (!nodes.empty() && !nodes.back().is_inside) nodes.pop_back();
  const auto first = std::find_if(nodes.begin(), nodes.end(),
                                  [](const AxisPosition& node) { return node.is_inside; });
  const Index dropped = first - nodes.begin();
  nodes.erase(nodes.begin(), first);
  return dropped;
}

}  // namespace

void require_few_nodes(double columns, double rows, const Origin& origin, std::size_t frames) {
  constexpr double most_nodes = 1 << 27;
  if (columns * rows * static_cast<double>(frames) <= most_nodes) return;
  throw InputError(
      origin, fmt::format("the source needs {:.0f} × {:.0f} nodes{}; the limit is {:.0f}", columns,
                          rows, frames > 1 ? fmt::format(" at {} times", frames) : "", most_nodes));
}

Region region_around(const std::vector<Fault>& faults, double margin) {
  constexpr double far = std::numeric_limits<double>::infinity();
  Region region{far, -far, far, -far};
  for (const Fault& fault : faults) {
    const double sin_strike = std::sin(radians(fault.strike));
    const double cos_strike = std::cos(radians(fault.strike));
    const double breadth = fault.width * std::cos(radians(fault.dip));
    // Seen from above, a steep fault is narrow, but its uplift is not.
    const double reach =
        margin + 5 * std::max(std::abs(breadth), fault.width * std::sin(radians(fault.dip)));
    for (const double ahead : {-2 * fault.length - margin, 2 * fault.length + margin}) {
      for (const double aside : {-reach, reach}) {
        const double x = ahead + (0.5 - fault.along) * fault.length;
        const double y = aside + (0.5 - fault.up) * breadth;
        const double lon = fault.lon + (x * sin_strike - y * cos_strike) /
                                           (metres_per_degree * std::cos(radians(fault.lat)));
        const double lat = fault.lat + (x * cos_strike + y * sin_strike) / metres_per_degree;
        region = {std::min(region.west, lon), std::max(region.east, lon),
                  std::min(region.south, lat), std::max(region.north, lat)};
      }
    }
  }
  return region;
}

io::Lattice aligned_lattice(const Region& region, const io::Lattice& grid, const Origin& origin) {
  // The lattice gets one more node on each side, since interpolation excludes the outermost.
  const double x = std::floor((region.west - grid.west) / grid.lon_step) - 1;
  const double y = std::floor((region.south - grid.south) / grid.lat_step) - 1;
  const double columns = std::ceil((region.east - grid.west) / grid.lon_step) + 2 - x;
  const double rows = std::ceil((region.north - grid.south) / grid.lat_step) + 2 - y;
  require_few_nodes(columns, rows, origin);
  const Extent nodes{std::llround(columns), std::llround(rows)};
  return {nodes, grid.lon(x), grid.lat(y), grid.lon_step, grid.lat_step};
}

Interpolation::Interpolation(const io::Lattice& lattice, const Box& moved, const io::Lattice& grid,
                             const Box& wanted) {
  for (Index x = wanted.x0; x < wanted.x1; ++x) {
    const double lon = lattice.own_longitude(grid.lon(x));
    columns_.emplace_back((lon - lattice.west) / lattice.lon_step, moved.x0, moved.x1);
  }
  for (Index y = wanted.y0; y < wanted.y1; ++y) {
    rows_.emplace_back((grid.lat(y) - lattice.south) / lattice.lat_step, moved.y0, moved.y1);
  }
  const Index x0 = wanted.x0 + trim_to_inside(columns_);
  const Index y0 = wanted.y0 + trim_to_inside(rows_);
  targets_ = {x0, x0 + std::ssize(columns_), y0, y0 + std::ssize(rows_)};
}

Box Interpolation::sources() const {
  if (targets_.empty()) return {};
  const auto [west, east] = std::minmax_element(
      columns_.begin(), columns_.end(),
      [](const AxisPosition& a, const AxisPosition& b) { return a.cell < b.cell; });
  return {west->cell, east->cell + 2, rows_.front().cell, rows_.back().cell + 2};
}

}  // namespace miniapp::easywave

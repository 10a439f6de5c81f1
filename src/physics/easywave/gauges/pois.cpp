#include "easywave/gauges/pois.hpp"

#include <algorithm>
#include <tuple>

#include <miniapp/plugin.hpp>

#include "easywave/earth.hpp"

namespace miniapp::easywave {
namespace {

/// A node that could represent a point. The innermost ring wins, and then the shortest distance;
/// the indices break ties, so that the choice does not depend on the decomposition.
struct Candidate {
  [[nodiscard]] auto rank() const { return std::tie(ring, distance, x, y); }

  Index poi;
  Index ring;
  double distance;
  Index x;
  Index y;
  float depth;
};

/// Searches this rank's nodes in growing square rings around the cell that holds a point.
class Search {
public:
  Search(const Parameters& parameters, const Bathymetry& bathymetry, const Decomposition& mesh)
      : grid_(bathymetry.lattice),
        depth_(bathymetry.depth),
        owned_(mesh.owned()),
        is_periodic_(mesh.periodic.x),
        reach_(1000 * parameters.real("pois.search_distance")),
        min_depth_(parameters.real("pois.min_depth")),
        max_depth_(parameters.real("pois.max_depth")) {}

  /// Finds the cell that holds the point, or sets its error if it lies outside the grid.
  void locate(Poi& poi) const {
    const Extent nodes = grid_.nodes;
    if (poi.index) {
      poi.x = floor_divide(std::clamp<Index>(*poi.index, -1, box_of(nodes).cells()), nodes.y);
      poi.y = *poi.index % nodes.y;
      poi.lon = grid_.lon(poi.x);
      poi.lat = grid_.lat(poi.y);
    } else {
      const auto cell = [](double position) {
        return static_cast<Index>(std::clamp(position, -1.0, 1e15));
      };
      poi.x = cell((grid_.own_longitude(poi.lon) - grid_.west) / grid_.lon_step);
      poi.y = cell((poi.lat - grid_.south) / grid_.lat_step);
    }
    if (box_of(nodes).contains(poi.x, poi.y)) return;
    poi.error = fmt::format("it is outside the grid, which has {}", grid_.limits());
  }

  [[nodiscard]] std::optional<Candidate> nearest(const Poi& poi, Index number) const {
    if (poi.index) {
      if (!owned_.contains(poi.x, poi.y) || !is_sea(depth_(poi.x, poi.y))) return std::nullopt;
      return Candidate{number, 0, 0, poi.x, poi.y, depth_(poi.x, poi.y)};
    }
    const double cos_lat = std::abs(std::cos(radians(grid_.lat(poi.y + 0.5))));
    const double side = metres_per_degree * std::min(cos_lat * grid_.lon_step, grid_.lat_step);
    const double rings =
        std::min<double>(reach_ / side + 1, std::max(grid_.nodes.x, grid_.nodes.y));
    std::optional<Candidate> best;
    for (Index ring = 0; ring <= rings && !best; ++ring) {
      const Box box = Box{poi.x, poi.x + 2, poi.y, poi.y + 2}.grown(ring);
      for (Index y = std::max(box.y0, owned_.y0); y < std::min(box.y1, owned_.y1); ++y) {
        const Index stride = y == box.y0 || y + 1 == box.y1 ? 1 : box.width() - 1;
        for (Index x = box.x0; x < box.x1; x += stride) {
          const Index column = is_periodic_ ? x - round_down(x, grid_.nodes.x) : x;
          if (!owned_.contains(column, y) || !fits(depth_(column, y))) continue;
          const double degrees = std::hypot(cos_lat * (grid_.lon(x) - grid_.own_longitude(poi.lon)),
                                            grid_.lat(y) - poi.lat);
          const Candidate node{number, ring, metres_per_degree * degrees,
                               column, y,    depth_(column, y)};
          if (!best || node.rank() < best->rank()) best = node;
        }
      }
    }
    return best;
  }

  void settle(Poi& poi, const std::optional<Candidate>& best) const {
    if (best && best->distance <= reach_) {
      std::tie(poi.x, poi.y, poi.distance) = std::tie(best->x, best->y, best->distance);
      poi.depth = is_sea(best->depth) ? best->depth : 0;
    } else if (poi.index) {
      poi.error = "its node is on land";
    } else {
      poi.error = fmt::format("no node within {:g} km has a depth of {:g} to {:g} m", reach_ / 1000,
                              min_depth_, max_depth_);
    }
  }

private:
  [[nodiscard]] bool fits(float depth) const {
    const double water = is_sea(depth) ? depth : 0;
    return water >= min_depth_ && water <= max_depth_;
  }

  const io::Lattice& grid_;
  const Patch& depth_;
  Box owned_;
  bool is_periodic_;
  double reach_;
  double min_depth_;
  double max_depth_;
};

}  // namespace

Pois place_pois(std::vector<Poi> all, const Parameters& parameters, const Bathymetry& bathymetry,
                const Decomposition& mesh) {
  if (all.empty()) return {};
  const Search search(parameters, bathymetry, mesh);
  std::vector<Candidate> mine;
  for (Index k = 0; k < std::ssize(all); ++k) {
    if (all[k].error.empty()) search.locate(all[k]);
    if (!all[k].error.empty()) continue;
    if (const auto candidate = search.nearest(all[k], k)) mine.push_back(*candidate);
  }
  std::vector<std::optional<Candidate>> best(all.size());
  for (const Candidate& candidate : mesh.comm.all_gather(mine)) {
    std::optional<Candidate>& so_far = best[candidate.poi];
    if (!so_far || candidate.rank() < so_far->rank()) so_far = candidate;
  }
  Pois pois;
  for (Index k = 0; k < std::ssize(all); ++k) {
    Poi& poi = all[k];
    if (poi.error.empty()) search.settle(poi, best[k]);
    if (!poi.error.empty()) {
      log::warn(poi.origin.say(fmt::format("'{:.60}' is dropped: {}", poi.name, poi.error)));
    }
    (poi.error.empty() ? pois.placed : pois.dropped).push_back(poi);
  }
  return pois;
}

}  // namespace miniapp::easywave

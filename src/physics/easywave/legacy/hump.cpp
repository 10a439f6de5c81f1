#include "easywave/legacy/hump.hpp"

#include <algorithm>

#include "easywave/earth.hpp"
#include "easywave/relief/cell_mean.hpp"
#include "easywave/source/source_lattice.hpp"

namespace miniapp::easywave {
namespace {

double great_circle_distance(double lon0, double lat0, double lon1, double lat1) {
  constexpr double equatorial_radius = 6'378'137;
  const auto haversine = [](double degrees) { return std::pow(std::sin(radians(degrees) / 2), 2); };
  const double sum = haversine(lat1 - lat0) +
                     std::cos(radians(lat0)) * std::cos(radians(lat1)) * haversine(lon1 - lon0);
  return 2 * equatorial_radius * std::asin(std::sqrt(std::min(sum, 1.0)));
}

/// Returns a lattice with 32 nodes along each side of a north-striking fault, whatever the grid's
/// spacing.
io::Lattice lattice_resolving(const Fault& fault) {
  const double metres_east = metres_per_degree * std::cos(radians(fault.lat));
  const io::Lattice fine{.nodes = {1, 1},
                         .west = fault.lon,
                         .south = fault.lat,
                         .lon_step = fault.width / 32 / metres_east,
                         .lat_step = fault.length / 32 / metres_per_degree};
  return aligned_lattice(region_around({fault}), fine, fault.origin);
}

/// Returns E = ∫ u_z² dA, which is proportional to the potential energy.
double energy_of(const std::vector<double>& uplift, const io::Lattice& lattice) {
  const auto [columns, rows] = lattice.nodes;
  const double cell_area = std::pow(metres_per_degree, 2) * lattice.lon_step * lattice.lat_step;
  double energy = 0;
  for (Index y = 0; y < rows; ++y) {
    const double area = cell_area * std::max(std::cos(radians(lattice.lat(y))), 0.0);
    for (Index x = 0; x < columns; ++x) energy += std::pow(uplift[y * columns + x], 2) * area;
  }
  return energy;
}

}  // namespace

std::vector<double> hump_of(const Fault& fault, const Sampling& sampling, const Communicator& comm,
                            Processor processor) {
  using std::numbers::pi;
  const io::Lattice& lattice = sampling.lattice;
  const io::Lattice sampled = sampling.cell_means ? lattice_resolving(fault) : lattice;
  const double energy = energy_of(uplift_of({fault}, {sampled}, comm, processor), sampled);
  const double radius = fault.length / std::sqrt(2 * pi);
  const double height = std::sqrt(2 * energy / pi) / radius;
  const auto hump = [&](double lon, double lat) {
    const double s = great_circle_distance(fault.lon, fault.lat, lon, lat);
    return s < radius ? height * std::cos(pi * s / (2 * radius)) : 0;
  };
  const double side = metres_per_degree * std::max(lattice.lon_step, lattice.lat_step);
  const auto pieces = static_cast<int>(std::min(std::ceil(4 * side / radius), 256.0));
  std::vector<double> values;
  values.reserve(box_of(lattice.nodes).cells());
  for (Index y = 0; y < lattice.nodes.y; ++y) {
    for (Index x = 0; x < lattice.nodes.x; ++x) {
      const GridCell cell{lattice.lon(x), lattice.lat(y), lattice.lon_step, lattice.lat_step};
      values.push_back(sampling.cell_means ? mean_over(cell, pieces, pieces, hump)
                                           : hump(cell.lon, cell.lat));
    }
  }
  return values;
}

}  // namespace miniapp::easywave

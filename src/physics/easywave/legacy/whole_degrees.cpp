#include "easywave/legacy/whole_degrees.hpp"
#include <cmath>

namespace miniapp::easywave {

io::Lattice whole_degree_lattice(const Region& region, const io::Lattice& grid,
                                 const Origin& origin) {
  const double west = std::floor(region.west);
  const double south = std::floor(region.south);
  const double columns = std::floor((std::ceil(region.east) - west) / grid.lon_step + 1e-10) + 1;
  const double rows = std::floor((std::ceil(region.north) - south) / grid.lat_step + 1e-10) + 1;
  require_few_nodes(columns, rows, origin);
  return {{std::llround(columns), std::llround(rows)}, west, south, grid.lon_step, grid.lat_step};
}

}  // namespace miniapp::easywave

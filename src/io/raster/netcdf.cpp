// Finds the heights and their coordinates in a netCDF file, by the CF and GMT conventions.

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "io/raster/formats.hpp"
#include "io/raster/netcdf_file.hpp"

namespace miniapp::io {
namespace {

using Array = NetcdfFile::Array;

double metres_upward(const NetcdfFile& file, const Array& array) {
  const std::string units = file.text(array, "units");
  double metres = 1;
  if (units == "km" || units.starts_with("kilomet")) metres = 1000;
  if (units == "cm" || units.starts_with("centimet")) metres = 0.01;
  if (units == "ft" || units == "feet" || units == "foot") metres = 0.3048;
  const bool is_depth = file.text(array, "positive") == "down" ||
                        file.text(array, "standard_name").starts_with("sea_floor_depth");
  return is_depth ? -metres : metres;
}

class NetcdfRaster : public Raster {
public:
  NetcdfRaster(const NetcdfFile& file, Array array, const Lattice& lattice, const Order& order)
      : Raster(file.name(), lattice, order),
        file_(file),
        array_(std::move(array)),
        fill_(file.fill_value(array_)),
        missing_(file.number(array_, "missing_value")),
        scale_(file.number(array_, "scale_factor").value_or(1)),
        offset_(file.number(array_, "add_offset").value_or(0)),
        unit_(metres_upward(file, array_)) {
    file_.cache_chunks(array_);
    // A file that is cut short is refused now, whichever part of it is wanted.
    const Extent shape = stored_shape();
    std::ignore = read_rows({shape.x - 1, shape.x, shape.y - 1, shape.y});
  }

private:
  [[nodiscard]] std::vector<double> read_rows(const Box& part) const {
    std::vector<std::size_t> start(array_.dimensions.size(), 0);
    std::vector<std::size_t> count(array_.dimensions.size(), 1);
    start.back() = is_flat() ? part.y0 * stored_shape().x + part.x0 : part.x0;
    count.back() = part.width();
    if (!is_flat()) {
      start.end()[-2] = part.y0;
      count.end()[-2] = part.height();
    }
    return file_.read(array_, start, count);
  }

  [[nodiscard]] std::vector<float> read_stored(const Box& part) const override {
    constexpr Index values_at_once = Index{1} << 18;
    const Index rows = is_flat() ? 1 : ceil_divide(values_at_once, part.width());
    std::vector<float> heights;
    heights.reserve(part.cells());
    for (Index y = part.y0; y < part.y1; y += rows) {
      for (const double value : read_rows(Box{part.x0, part.x1, y, y + rows}.clipped_to(part))) {
        const bool is_missing = value == fill_ || value == missing_;
        heights.push_back(is_missing ? blank : height_or_blank(unit_ * (value * scale_ + offset_)));
      }
    }
    return heights;
  }

  [[nodiscard]] bool is_flat() const { return array_.dimensions.size() == 1; }

  NetcdfFile file_;
  Array array_;
  std::optional<double> fill_;
  std::optional<double> missing_;
  double scale_;
  double offset_;
  double unit_;
};

std::vector<double> read_list(const NetcdfFile& file, const std::string& name, Index size) {
  const Array* array = file.find(name);
  if (array == nullptr || array->dimensions.size() != 1 || array->dimensions[0].size != size) {
    throw InputError({file.name()}, fmt::format("has no list '{}' of {} numbers", name, size));
  }
  return file.read(*array, {0}, {static_cast<std::size_t>(size)});
}

/// GMT before version 4: one flat array, from the north.
std::unique_ptr<Raster> parse_old_gmt(const NetcdfFile& file, const Array& heights) {
  const std::vector<double> shape = read_list(file, "dimension", 2);
  const Extent nodes = checked_shape(shape[0], shape[1], {file.name()});
  const bool has_pixels = file.number(heights, "node_offset") == 1;
  const auto ends = [&](const std::string& name, Index count) {
    const std::vector<double> range = read_list(file, name, 2);
    const double inset = has_pixels ? (range[1] - range[0]) / static_cast<double>(2 * count) : 0;
    return std::pair(range[0] + inset, range[1] - inset);
  };
  const auto [west, east] = ends("x_range", nodes.x);
  const auto [south, north] = ends("y_range", nodes.y);
  return std::make_unique<NetcdfRaster>(file, heights,
                                        lattice_between(nodes, west, east, south, north),
                                        Raster::Order{.north_first = true});
}

/// Two axes with coordinates, after any that have a single entry, such as a time.
bool is_grid(const NetcdfFile& file, const Array& array) {
  const auto& axes = array.dimensions;
  return axes.size() >= 2 &&
         std::all_of(axes.begin(), axes.end() - 2, [](const auto& a) { return a.size == 1; }) &&
         std::all_of(axes.end() - 2, axes.end(),
                     [&](const auto& a) { return file.find(a.name) != nullptr; });
}

const Array& choose_grid(const NetcdfFile& file, const std::string& wanted) {
  std::vector<std::string> grids;
  for (const Array& array : file.arrays()) {
    if (is_grid(file, array)) grids.push_back(array.name);
  }
  if (grids.empty()) throw InputError({file.name()}, "holds no 2-D array with coordinates");
  if (wanted.empty() && grids.size() == 1) return *file.find(grids.front());
  const std::vector<std::string> usual{"elevation", "z", "altitude", "topo"};
  for (const std::string& name : wanted.empty() ? usual : std::vector{wanted}) {
    if (std::find(grids.begin(), grids.end(), name) != grids.end()) return *file.find(name);
  }
  throw InputError({file.name()}, fmt::format("name one of its variables: {}", join(grids)));
}

bool is_longitude(const NetcdfFile& file, const std::string& axis) {
  const Array& array = *file.find(axis);
  const std::string units = file.text(array, "units");
  const std::string name = lower_case(axis);
  return units.ends_with("east") || units.ends_with("_e") || file.text(array, "axis") == "x" ||
         name.starts_with("lon") || name == "x";
}

/// The first and the last. Longitudes may jump back by a turn where they cross a seam.
std::pair<double, double> even_coordinates(const NetcdfFile& file,
                                           const NetcdfFile::Dimension& axis, bool wraps) {
  std::vector<double> values = read_list(file, axis.name, axis.size);
  for (Index k = 1; wraps && k < axis.size; ++k) {
    values[k] -= 360 * std::round((values[k] - values[k - 1]) / 360);
  }
  const double step = (values.back() - values.front()) / static_cast<double>(axis.size - 1);
  for (Index k = 0; k < axis.size; ++k) {
    const double error = values[k] - values.front() - static_cast<double>(k) * step;
    if (std::abs(error) <= coordinate_tolerance * std::abs(step)) continue;
    throw InputError({file.name()},
                     fmt::format("'{}' is not evenly spaced, at {:g}", axis.name, values[k]));
  }
  return {values.front(), values.back()};
}

}  // namespace

std::unique_ptr<Raster> parse_netcdf(std::string_view bytes, const std::string& name,
                                     const std::string& variable) {
  const NetcdfFile file(bytes, name);
  const Array* flat = file.find("z");
  if (flat != nullptr && flat->dimensions.size() == 1 && file.find("x_range") != nullptr) {
    return parse_old_gmt(file, *flat);
  }
  const Array& heights = choose_grid(file, variable);
  const bool by_columns = is_longitude(file, heights.dimensions.end()[-2].name);
  const auto& lon = heights.dimensions.end()[by_columns ? -2 : -1];
  const auto& lat = heights.dimensions.end()[by_columns ? -1 : -2];
  const Extent nodes = checked_shape(lon.size, lat.size, {name});
  const bool in_metres = file.text(*file.find(lon.name), "units").starts_with('m');
  const auto [lon0, lon1] = even_coordinates(file, lon, !in_metres);
  const auto [lat0, lat1] = even_coordinates(file, lat, false);
  const Lattice lattice = lattice_between(nodes, std::min(lon0, lon1), std::max(lon0, lon1),
                                          std::min(lat0, lat1), std::max(lat0, lat1));
  return std::make_unique<NetcdfRaster>(file, heights, lattice,
                                        Raster::Order{lon0 > lon1, lat0 > lat1, by_columns});
}

}  // namespace miniapp::io

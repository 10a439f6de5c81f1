// Finds the heights and their coordinates in a netCDF file, by the CF and GMT conventions.

#include <algorithm>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/formats.hpp"
#include "miniapp/detail/io/raster/netcdf_encoding.hpp"
#include "miniapp/detail/io/raster/units.hpp"

namespace miniapp::io {
namespace {

using Array = NetcdfFile::Array;

/// Empty for the words that GMT writes when it was given no unit.
std::string unit_of(const NetcdfFile& file, const Array& array) {
  const std::string unit = file.text(array, "units");
  const bool is_placeholder =
      unit == "x" || unit == "y" || unit == "z" || unit.starts_with("user_");
  return is_placeholder ? "" : unit;
}

/// Heights without a unit are in metres, as GMT and GDAL write them.
double metres_upward(const NetcdfFile& file, const Array& array, const std::string& units) {
  const Origin origin{file.name()};
  const std::string_view bracketed = unit_in_brackets(units);
  const HeightUnit unit =
      units.empty() ? HeightUnit{}
                    : require_height_unit(parse_height_unit(bracketed) ? bracketed : units,
                                          array.name, origin);
  const std::string positive = file.text(array, "positive");
  if (!positive.empty() && positive != "up" && positive != "down") {
    throw InputError(origin, fmt::format("{}:positive must be 'up' or 'down', not '{:.60}'",
                                         array.name, positive));
  }
  const std::string standard_name = file.text(array, "standard_name");
  const bool is_depth = unit.is_downward || standard_name.starts_with("sea_floor_depth") ||
                        standard_name.starts_with("depth");
  if (is_depth && positive == "up") {
    throw InputError(origin, fmt::format("{}:positive is 'up', but its standard_name or units say "
                                         "that it is a depth; correct one of them",
                                         array.name));
  }
  return is_depth || positive == "down" ? -unit.metres : unit.metres;
}

class NetcdfRaster : public Raster {
public:
  NetcdfRaster(const NetcdfFile& file, Array array, const std::string& units,
               const Lattice& lattice, const Order& order, Index frame = 0)
      : Raster(file.name(), lattice, order),
        file_(file),
        array_(std::move(array)),
        encoding_(file, array_),
        unit_(metres_upward(file, array_, units)),
        frame_(frame) {
    if (frame == 0) file_.cache_chunks(array_);
    // A file that is cut short is refused now, whichever part of it is wanted.
    const Extent shape = stored_shape();
    std::ignore = read_rows({shape.x - 1, shape.x, shape.y - 1, shape.y});
  }

private:
  [[nodiscard]] std::vector<double> read_rows(const Box& part) const {
    std::vector<std::size_t> start(array_.dimensions.size(), 0);
    std::vector<std::size_t> count(array_.dimensions.size(), 1);
    start.front() = frame_;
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
      for (const double stored : read_rows(Box{part.x0, part.x1, y, y + rows}.clipped_to(part))) {
        const std::optional<double> value = encoding_.decode(stored);
        heights.push_back(value ? height_or_blank(unit_ * *value) : blank);
      }
    }
    return heights;
  }

  [[nodiscard]] bool is_flat() const { return array_.dimensions.size() == 1; }

  NetcdfFile file_;
  Array array_;
  NetcdfEncoding encoding_;
  double unit_;
  /// The index along the first axis, if that is a time.
  Index frame_;
};

std::vector<double> read_list(const NetcdfFile& file, const std::string& name, Index size) {
  const Array* array = file.find(name);
  if (array == nullptr || array->dimensions.size() != 1 || array->dimensions[0].size != size) {
    throw InputError({file.name()}, fmt::format("has no list '{}' of {} numbers", name, size));
  }
  std::vector<double> values = file.read(*array, {0}, {static_cast<std::size_t>(size)});
  // Coordinates are never missing, whatever their valid range claims.
  const NetcdfEncoding encoding(file, *array);
  for (double& value : values) value = encoding.unpack(value);
  return values;
}

[[noreturn]] void refuse_axes(const NetcdfFile& file, const std::string& cause) {
  throw InputError({file.name()},
                   fmt::format("{}; a grid must be in degrees of true longitude and latitude, so "
                               "resample it, for example with gdalwarp -t_srs EPSG:4326",
                               cause));
}

/// An axis without a unit is taken to be in degrees.
void require_degrees(const NetcdfFile& file, const Array& axis) {
  const std::string unit = unit_of(file, axis);
  if (!unit.empty() && !is_in_degrees(unit) && !unit.starts_with("lon") &&
      !unit.starts_with("lat")) {
    refuse_axes(file, fmt::format("the axis '{}' is in '{:.60}'", axis.name, unit));
  }
  const std::string kind = file.text(axis, "standard_name");
  if (kind.starts_with("grid_l") || axis.name == "rlon" || axis.name == "rlat") {
    refuse_axes(file, fmt::format("the axis '{}' is about a rotated pole", axis.name));
  }
  if (kind.starts_with("projection_")) {
    refuse_axes(file, fmt::format("the axis '{}' is a {:.60}", axis.name, kind));
  }
}

void require_geographic(const NetcdfFile& file, const Array& heights, const Array& lon,
                        const Array& lat) {
  const std::string projection = file.projection(heights);
  if (!projection.empty() && projection != "latitude_longitude") {
    refuse_axes(file, fmt::format("'{}' has the grid mapping {:.60}", heights.name, projection));
  }
  require_degrees(file, lon);
  require_degrees(file, lat);
  if (is_in_degrees(unit_of(file, lon))) return;
  // The axes of a curvilinear grid only count its nodes, and auxiliary coordinates place them.
  for (const std::string& name : file.references(heights, "coordinates")) {
    const Array* other = file.find(name);
    if (other == nullptr || other->dimensions.empty() || other == &lon || other == &lat) continue;
    if (other->dimensions.size() < 2 && !is_in_degrees(unit_of(file, *other))) continue;
    refuse_axes(file, fmt::format("the nodes are placed by '{}', not by the axes '{}' and '{}'",
                                  name, lon.name, lat.name));
  }
}

/// GMT before version 4: one flat array, from the north.
std::unique_ptr<Raster> parse_old_gmt(const NetcdfFile& file, const Array& heights,
                                      Coordinates coordinates) {
  const std::vector<double> shape = read_list(file, "dimension", 2);
  const Extent nodes = checked_shape(shape[0], shape[1], {file.name()});
  const bool has_pixels = file.number(heights, "node_offset", 0) == 1;
  const auto ends = [&](const std::string& name, Index count) {
    const std::vector<double> range = read_list(file, name, 2);
    if (coordinates == Coordinates::geographic) {
      require_degrees(file, *file.find(name));
    } else {
      require_metres(unit_of(file, *file.find(name)), name, {file.name()});
    }
    const double inset = has_pixels ? (range[1] - range[0]) / static_cast<double>(2 * count) : 0;
    return std::pair(range[0] + inset, range[1] - inset);
  };
  const auto [west, east] = ends("x_range", nodes.x);
  const auto [south, north] = ends("y_range", nodes.y);
  const Array* z_range = file.find("z_range");
  const bool has_own_unit = z_range == nullptr || !unit_of(file, heights).empty();
  return std::make_unique<NetcdfRaster>(
      file, heights, unit_of(file, has_own_unit ? heights : *z_range),
      lattice_between(nodes, west, east, south, north), Raster::Order{.north_first = true});
}

bool is_time(const NetcdfFile& file, const std::string& axis) {
  const Array* array = file.find(axis);
  const std::string name = lower_case(axis);
  return array != nullptr &&
         (name == "t" || name.starts_with("time") || file.text(*array, "axis") == "t" ||
          file.text(*array, "units").find(" since ") != std::string::npos);
}

/// Two axes with coordinates, after any that have a single entry. The first may be a time.
bool is_grid(const NetcdfFile& file, const Array& array, bool with_time) {
  const auto& axes = array.dimensions;
  if (with_time && (axes.size() < 3 || axes[0].size < 2 || !is_time(file, axes[0].name)))
    return false;
  return axes.size() >= 2 &&
         std::all_of(axes.begin() + (with_time ? 1 : 0), axes.end() - 2,
                     [](const auto& a) { return a.size == 1; }) &&
         std::all_of(axes.end() - 2, axes.end(),
                     [&](const auto& a) { return file.find(a.name) != nullptr; });
}

std::vector<std::string> grids_in(const NetcdfFile& file, bool with_time) {
  std::vector<std::string> grids;
  for (const Array& array : file.arrays()) {
    if (is_grid(file, array, with_time)) grids.push_back(array.name);
  }
  return grids;
}

const Array& choose_grid(const NetcdfFile& file, const std::vector<std::string>& grids,
                         const std::string& wanted) {
  if (grids.empty()) throw InputError({file.name()}, "holds no 2-D array with coordinates");
  if (wanted.empty() && grids.size() == 1) return *file.find(grids.front());
  const std::vector<std::string> usual{"elevation", "z", "altitude", "topo", "uplift", "dz"};
  for (const std::string& name : wanted.empty() ? usual : std::vector{wanted}) {
    if (std::find(grids.begin(), grids.end(), name) != grids.end()) return *file.find(name);
  }
  throw InputError({file.name()}, fmt::format("name one of its variables: {}", join(grids)));
}

bool is_longitude(const NetcdfFile& file, const std::string& axis) {
  const Array& array = *file.find(axis);
  const std::string units = file.text(array, "units");
  const std::string name = lower_case(axis);
  return units.ends_with("east") || units.ends_with("_e") || units == "degreee" ||
         units == "degreese" || file.text(array, "standard_name") == "longitude" ||
         file.text(array, "axis") == "x" || name.starts_with("lon") || name == "x" ||
         name == "easting";
}

/// The first and the last. Longitudes may jump back by a turn where they cross a seam.
std::pair<double, double> even_coordinates(const NetcdfFile& file,
                                           const NetcdfFile::Dimension& axis, bool wraps) {
  std::vector<double> values = read_list(file, axis.name, axis.size);
  for (Index k = 1; wraps && k < axis.size; ++k) {
    values[k] = unwrapped(values[k], values[k - 1]);
  }
  const double step = (values.back() - values.front()) / static_cast<double>(axis.size - 1);
  const double tolerance = coordinate_tolerance(values.front(), values.back(), step);
  for (Index k = 0; k < axis.size; ++k) {
    const double error = values[k] - values.front() - static_cast<double>(k) * step;
    if (std::abs(error) <= tolerance) continue;
    throw InputError({file.name()},
                     fmt::format("'{}' is not evenly spaced, at {:g}", axis.name, values[k]));
  }
  return {values.front(), values.back()};
}

std::unique_ptr<Raster> raster_of(const NetcdfFile& file, const Array& heights, Index frame,
                                  Coordinates coordinates) {
  const bool by_columns = is_longitude(file, heights.dimensions.end()[-2].name);
  const auto& lon = heights.dimensions.end()[by_columns ? -2 : -1];
  const auto& lat = heights.dimensions.end()[by_columns ? -1 : -2];
  const Extent nodes = checked_shape(lon.size, lat.size, {file.name()});
  const bool is_geographic = coordinates == Coordinates::geographic;
  if (is_geographic) {
    require_geographic(file, heights, *file.find(lon.name), *file.find(lat.name));
  } else {
    for (const std::string& axis : {lon.name, lat.name})
      require_metres(unit_of(file, *file.find(axis)), axis, {file.name()});
  }
  const auto [lat0, lat1] = even_coordinates(file, lat, false);
  // Metres that do not say so must reach the lattice's check as they are.
  const auto [lon0, lon1] =
      even_coordinates(file, lon, /*wraps=*/is_geographic && std::abs(lat1) < 180);
  const Lattice lattice = lattice_between(nodes, std::min(lon0, lon1), std::max(lon0, lon1),
                                          std::min(lat0, lat1), std::max(lat0, lat1));
  return std::make_unique<NetcdfRaster>(file, heights, unit_of(file, heights), lattice,
                                        Raster::Order{lon0 > lon1, lat0 > lat1, by_columns}, frame);
}

}  // namespace

std::unique_ptr<Raster> parse_netcdf(std::string_view bytes, const std::string& name,
                                     const std::string& variable, Coordinates coordinates) {
  const NetcdfFile file(bytes, name);
  const Array* flat = file.find("z");
  if (flat != nullptr && flat->dimensions.size() == 1 && file.find("x_range") != nullptr) {
    return parse_old_gmt(file, *flat, coordinates);
  }
  return raster_of(file, choose_grid(file, grids_in(file, false), variable), 0, coordinates);
}

std::vector<RasterFrame> parse_netcdf_frames(std::string_view bytes, const std::string& name,
                                             const std::string& variable) {
  const NetcdfFile file(bytes, name);
  const std::vector<std::string> grids = grids_in(file, true);
  if (grids.empty() || std::ranges::count(grids_in(file, false), variable) > 0) return {};
  const Array& heights = choose_grid(file, grids, variable);
  const NetcdfFile::Dimension& axis = heights.dimensions.front();
  std::vector<RasterFrame> frames;
  for (const double time : in_seconds(read_list(file, axis.name, axis.size),
                                      file.text(*file.find(axis.name), "units"), {name})) {
    frames.push_back({time, raster_of(file, heights, std::ssize(frames), Coordinates::geographic)});
  }
  return frames;
}

}  // namespace miniapp::io

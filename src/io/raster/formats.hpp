#pragma once

// The readers behind `parse_raster`.

#include <algorithm>
#include <limits>

#include "miniapp/detail/io/raster/raster_series.hpp"

namespace miniapp::io {

std::unique_ptr<Raster> parse_surfer6(std::string_view bytes, const std::string& name);
std::unique_ptr<Raster> parse_surfer7(std::string_view bytes, const std::string& name);
std::unique_ptr<Raster> parse_text_grid(std::string_view text, const std::string& name,
                                        Coordinates coordinates);
std::unique_ptr<Raster> parse_xyz(std::string_view text, const std::string& name,
                                  Coordinates coordinates);
std::unique_ptr<Raster> parse_netcdf(std::string_view bytes, const std::string& name,
                                     const std::string& variable, Coordinates coordinates);

/// Returns null for a file that GDAL does not know, and in a build without GDAL.
std::unique_ptr<Raster> open_with_gdal(const std::string& path, Coordinates coordinates);
/// Tells, for a message, whether this build has GDAL.
bool has_gdal();

/// These return no frame for a file that has no time axis.
std::vector<RasterFrame> parse_dtopo(std::string_view text, const std::string& name);
std::vector<RasterFrame> parse_netcdf_frames(std::string_view bytes, const std::string& name,
                                             const std::string& variable);

inline bool is_netcdf(std::string_view bytes) {
  return bytes.starts_with("CDF") || bytes.starts_with("\x89HDF");
}

/// Refuses a lattice that cannot be in degrees.
void require_on_globe(const Lattice& lattice, const std::string& name);

/// Takes 0.166666666667 for the ten minutes that it means, since a step's error adds up.
inline double without_rounding(double degrees) {
  constexpr double parts = 3600 * 100;
  const double exact = std::round(degrees * parts) / parts;
  return std::abs(exact - degrees) < 1e-9 ? exact : degrees;
}

/// Refuses a shape with fewer than two nodes on a side, or absurdly many.
Extent checked_shape(double columns, double rows, const Origin& origin);

/// Makes a lattice from the coordinates of its outermost nodes.
Lattice lattice_between(const Extent& nodes, double west, double east, double south, double north);

/// How far from its place a coordinate between `first` and `last` may lie, having been rounded to a
/// few decimals or to single precision. A missing node moves some by half a step.
inline double coordinate_tolerance(double first, double last, double step) {
  const double single_precision =
      std::numeric_limits<float>::epsilon() * std::max(std::abs(first), std::abs(last));
  return std::min(0.05 * std::abs(step) + single_precision, 0.4 * std::abs(step));
}

/// The same meridian within half a turn of `previous`, for longitudes that cross a seam.
inline double unwrapped(double longitude, double previous) {
  return longitude - 360 * std::round((longitude - previous) / 360);
}

/// Returns a value as `Raster::read` gives it.
inline float height_or_blank(double value) {
  constexpr double least_blank = 1.7e38;
  return std::abs(value) >= least_blank && std::isfinite(value) ? blank : static_cast<float>(value);
}

/// Refuses the unit of an axis of a Cartesian grid, unless it is the metre or is not given.
void require_metres(std::string_view unit, std::string_view axis, const Origin& origin);

}  // namespace miniapp::io

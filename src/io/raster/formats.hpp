#pragma once

// The readers behind `parse_raster`.

#include <span>

#include "io/raster/raster.hpp"

namespace miniapp::io {

std::unique_ptr<Raster> parse_surfer6(std::string_view bytes, const std::string& name);
std::unique_ptr<Raster> parse_surfer7(std::string_view bytes, const std::string& name);
std::unique_ptr<Raster> parse_text_grid(std::string_view text, const std::string& name);
std::unique_ptr<Raster> parse_netcdf(std::string_view bytes, const std::string& name,
                                     const std::string& variable);

/// Refuses a shape with fewer than two nodes on a side, or absurdly many.
Extent checked_shape(double columns, double rows, const Origin& origin);

/// From the coordinates of the outermost nodes.
Lattice lattice_between(const Extent& nodes, double west, double east, double south, double north);

/// Coordinates that were rounded for storage may be this many cells from their place.
inline constexpr double coordinate_tolerance = 0.05;

/// A value as `Raster::read` gives it.
inline float height_or_blank(double value) {
  constexpr double least_blank = 1.7e38;
  return std::abs(value) >= least_blank && std::isfinite(value) ? blank : static_cast<float>(value);
}

}  // namespace miniapp::io

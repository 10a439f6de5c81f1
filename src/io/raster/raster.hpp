#pragma once

// A raster is a grid of values in a file: Surfer 6 or 7, ESRI ASCII, GeoClaw's topography, XYZ,
// netCDF, or a binary format that GDAL reads.

#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::io {

/// Geographic coordinates are longitude and latitude in degrees. Cartesian ones are x and y in any
/// unit, and stand in their places; only Surfer and ESRI grids may have them.
enum class Coordinates { geographic, cartesian };

/// Evenly spaced nodes, from the south-west one.
struct Lattice {
  Extent nodes;
  double west = 0;
  double south = 0;
  double lon_step = 0;
  double lat_step = 0;

  [[nodiscard]] constexpr double lon(double x) const { return west + x * lon_step; }
  [[nodiscard]] constexpr double lat(double y) const { return south + y * lat_step; }
  [[nodiscard]] double east() const { return lon(static_cast<double>(nodes.x - 1)); }
  [[nodiscard]] double north() const { return lat(static_cast<double>(nodes.y - 1)); }
  /// The same meridian, in the numbers nearest to this lattice's.
  [[nodiscard]] double own_longitude(double longitude) const {
    return longitude - 360 * std::round((longitude - (west + east()) / 2) / 360);
  }
  /// Describes the area for a message.
  [[nodiscard]] std::string limits() const;
};

/// This stands for a value that the file marks as missing, whatever its own mark is.
inline constexpr float blank = 1.70141e38F;

class Raster {
public:
  /// How a file departs from rows that run west to east, the southern one first.
  struct Order {
    bool east_first = false;
    bool north_first = false;
    bool by_columns = false;
  };

  Raster(const Raster&) = delete;
  Raster& operator=(const Raster&) = delete;
  virtual ~Raster() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  /// Heights in rows from the south, in metres upward. A NaN stays one, unless it is the file's
  /// mark of a missing value.
  [[nodiscard]] std::vector<float> read(const Box& nodes) const;
  /// The file of a node that is NaN and, in a text file, its line.
  [[nodiscard]] Origin origin_of_nan(Index x, Index y) const;

protected:
  Raster(std::string name, const Lattice& lattice, const Order& order);

  /// The file's own shape, in which x runs fastest.
  [[nodiscard]] Extent stored_shape() const;

private:
  [[nodiscard]] Box as_stored(const Box& nodes) const;
  [[nodiscard]] virtual std::vector<float> read_stored(const Box& part) const = 0;
  [[nodiscard]] virtual std::size_t line_of_nan(Index /*position*/) const { return 0; }

  std::string name_;
  Lattice lattice_;
  Order order_;
};

/// Tells the format by the content. The raster borrows the bytes; of a binary format, it touches
/// only those that it is asked for. `variable` chooses among the arrays of a netCDF file. GDAL
/// needs the files beside a grid too, and so opens `name` as a path.
std::unique_ptr<Raster> parse_raster(std::string_view bytes, const std::string& name,
                                     const std::string& variable = {},
                                     Coordinates coordinates = Coordinates::geographic);

/// Tests whether a file's first bytes cannot be those of UTF-8 text.
bool is_binary(std::string_view bytes);

/// A local file's bytes, which are fetched as they are touched. A URL is refused.
class MappedFile {
public:
  explicit MappedFile(const std::filesystem::path& path);

  [[nodiscard]] std::string_view bytes() const { return {start_.get(), size_}; }

private:
  std::shared_ptr<char> start_;
  std::size_t size_ = 0;
};

/// The most nodes along a side of a Surfer 6 binary grid.
inline constexpr Index surfer6_longest_side = 32767;

/// What precedes the float values in a Surfer 6 binary grid.
std::string surfer6_header(const Lattice& lattice, double lowest, double highest);

}  // namespace miniapp::io

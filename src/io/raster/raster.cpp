#include "miniapp/detail/io/raster/raster.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/formats.hpp"
#include "miniapp/detail/io/raster/units.hpp"

namespace miniapp::io {
namespace {

/// In a path that has been tidied, "https://host" has become "https:/host".
bool is_url(const std::filesystem::path& path) {
  return path.string().find(":/") != std::string::npos;
}

void require_rising(const Lattice& lattice, const std::string& name) {
  const bool is_finite = std::isfinite(lattice.east()) && std::isfinite(lattice.north());
  if (is_finite && lattice.lon_step > 0 && lattice.lat_step > 0) return;
  throw InputError(
      {name},
      fmt::format("a grid's x and y must rise, but run from {:g} to {:g} and from {:g} to {:g}",
                  lattice.west, lattice.east(), lattice.south, lattice.north()));
}

/// Names the forms that are often given in place of a grid.
void refuse_foreign_forms(std::string_view bytes, const std::string& name) {
  constexpr std::string_view archive = "is compressed or an archive; unpack it first";
  constexpr std::string_view wide = "is UTF-16 text; save it as UTF-8";
  constexpr auto forms = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\x1F\x8B\x08", archive},
       {"PK\x03\x04", archive},
       {"BZh", archive},
       {"\xFD"
        "7zXZ",
        archive},
       {"\xFF\xFE", wide},
       {"\xFE\xFF", wide},
       {"MATLAB ", "is a MATLAB file, which is not read"},
       {"<VRTDataset",
        "is a virtual raster, which is not read since it may name servers; convert it with "
        "gdal_translate"},
       {"<", "is XML or a web page, which is not read"},
       {"version https://git-lfs",
        "is only a pointer to a file in Git LFS; fetch the file itself"}});
  for (const auto& [start, message] : forms) {
    if (without_byte_order_mark(bytes).starts_with(start))
      throw InputError({name}, std::string(message));
  }
}

std::unique_ptr<Raster> parse_any(std::string_view bytes, const std::string& name,
                                  const std::string& variable, Coordinates coordinates) {
  if (is_netcdf(bytes)) return parse_netcdf(bytes, name, variable, coordinates);
  if (!variable.empty()) {
    throw InputError({name}, fmt::format("is not netCDF, so it has no variable '{}'", variable));
  }
  if (bytes.starts_with("DSBB")) return parse_surfer6(bytes, name);
  if (bytes.starts_with("DSRB")) return parse_surfer7(bytes, name);
  // Raw heights may start with any bytes, so GDAL is asked before the signatures are.
  if (std::unique_ptr<Raster> raster =
          is_binary(bytes) ? open_with_gdal(name, coordinates) : nullptr) {
    return raster;
  }
  refuse_foreign_forms(bytes, name);
  if (!is_binary(bytes)) return parse_text_grid(bytes, name, coordinates);
  throw InputError(
      {name}, fmt::format("is no Surfer or netCDF grid, nor UTF-8 text, {}",
                          has_gdal() ? "nor a grid that GDAL reads from a local file"
                                     : "and this miniapp was built without GDAL, which "
                                       "reads GeoTIFF; convert it with gdal_translate -of netCDF"));
}

}  // namespace

void require_on_globe(const Lattice& lattice, const std::string& name) {
  constexpr double finest_step = 1e-8;
  constexpr double slack = 0.01;
  const bool on_globe = lattice.lon_step >= finest_step && lattice.lat_step >= finest_step &&
                        lattice.west >= -720 && lattice.east() <= 720 &&
                        lattice.south >= -90 - slack && lattice.north() <= 90 + slack;
  if (on_globe) return;
  throw InputError({name}, fmt::format("a grid must be in rising degrees, not in a map projection; "
                                       "this one has {}",
                                       lattice.limits()));
}

bool is_binary(std::string_view bytes) {
  // Raw heights may hold no zero byte, but they hold others that UTF-8 never has.
  const std::string_view start = bytes.substr(0, 4096);
  const auto never_text =
      std::ranges::count_if(start, [](unsigned char c) { return c >= 0xF0 || c < '\t'; });
  return start.find('\0') != std::string_view::npos || 8 * never_text > std::ssize(start);
}

void require_metres(std::string_view unit, std::string_view axis, const Origin& origin) {
  const std::optional<HeightUnit> length = parse_height_unit(unit);
  if (unit.empty() || (length && length->metres == 1)) return;
  throw InputError(
      origin,
      fmt::format("the axis '{:.60}' is in '{:.60}', but a Cartesian grid must be in metres", axis,
                  unit));
}

std::string Lattice::limits() const {
  return fmt::format("longitudes {:g} to {:g}, latitudes {:g} to {:g}", west, east(), south,
                     north());
}

Extent checked_shape(double columns, double rows, const Origin& origin) {
  constexpr double most = 1e7;
  for (const double count : {columns, rows}) {
    if (count >= 2 && count <= most && count == std::floor(count)) continue;
    throw InputError(origin, fmt::format("a grid has 2 to {:.0f} nodes on a side, not {} × {}",
                                         most, columns, rows));
  }
  return {static_cast<Index>(columns), static_cast<Index>(rows)};
}

Lattice lattice_between(const Extent& nodes, double west, double east, double south, double north) {
  return {nodes, west, south, (east - west) / static_cast<double>(nodes.x - 1),
          (north - south) / static_cast<double>(nodes.y - 1)};
}

Raster::Raster(std::string name, const Lattice& lattice, const Order& order)
    : name_(std::move(name)), lattice_(lattice), order_(order) {}

Extent Raster::stored_shape() const {
  return order_.by_columns ? Extent{lattice_.nodes.y, lattice_.nodes.x} : lattice_.nodes;
}

Box Raster::as_stored(const Box& nodes) const {
  const Extent all = lattice_.nodes;
  Box box = nodes;
  if (order_.east_first) box = {all.x - box.x1, all.x - box.x0, box.y0, box.y1};
  if (order_.north_first) box = {box.x0, box.x1, all.y - box.y1, all.y - box.y0};
  return order_.by_columns ? Box{box.y0, box.y1, box.x0, box.x1} : box;
}

std::vector<float> Raster::read(const Box& nodes) const {
  if (nodes.empty()) return {};
  std::vector<float> stored = read_stored(as_stored(nodes));
  if (!order_.east_first && !order_.north_first && !order_.by_columns) return stored;
  const Index width = nodes.width();
  const Index height = nodes.height();
  std::vector<float> values(stored.size());
  for (Index j = 0; j < height; ++j) {
    const Index row = order_.north_first ? height - 1 - j : j;
    for (Index i = 0; i < width; ++i) {
      const Index column = order_.east_first ? width - 1 - i : i;
      values[j * width + i] =
          stored[order_.by_columns ? column * height + row : row * width + column];
    }
  }
  return values;
}

Origin Raster::origin_of_nan(Index x, Index y) const {
  const Box stored = as_stored({x, x + 1, y, y + 1});
  return {name_, line_of_nan(stored.y0 * stored_shape().x + stored.x0)};
}

std::unique_ptr<Raster> parse_raster(std::string_view bytes, const std::string& name,
                                     const std::string& variable, Coordinates coordinates) {
  std::unique_ptr<Raster> raster = parse_any(bytes, name, variable, coordinates);
  (coordinates == Coordinates::geographic ? require_on_globe : require_rising)(raster->lattice(),
                                                                               name);
  return raster;
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const auto refusal = [&](const std::string& reason) {
    return InputError({path.string()}, "cannot be read: " + reason);
  };
  std::error_code error;
  size_ = std::filesystem::file_size(path, error);
  if (error && is_url(path)) throw refusal("only local files are opened; download it first");
  if (error) throw refusal(error.message());
  if (size_ == 0) throw refusal("it is empty");
  const int file = open(path.c_str(), O_RDONLY);
  if (file < 0) throw refusal(std::strerror(errno));
  void* start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
  const int failure = errno;
  close(file);
  if (start == MAP_FAILED) throw refusal(std::strerror(failure));
  start_.reset(static_cast<char*>(start), [size = size_](char* first) { munmap(first, size); });
  note_file_read({path});
}

}  // namespace miniapp::io

// Surfer's two binary grids.

#include <bit>
#include <cstdint>
#include <cstring>

#include "miniapp/detail/io/raster/formats.hpp"

namespace miniapp::io {
namespace {

static_assert(std::endian::native == std::endian::little, "Surfer's files are little-endian");

/// Hands out a file's bytes from the front.
class Bytes {
public:
  Bytes(std::string_view bytes, const std::string& name) : rest_(bytes), origin_{name} {}

  std::string_view take(std::size_t count, std::string_view what) {
    if (count > rest_.size()) {
      throw InputError(origin_, fmt::format("is cut short: {} needs {} bytes, and {} are left",
                                            what, count, rest_.size()));
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  template <class Number>
  Number number() {
    Number value;
    std::memcpy(&value, take(sizeof value, "the header").data(), sizeof value);
    return value;
  }

private:
  std::string_view rest_;
  Origin origin_;
};

template <class Stored>
class BinaryRaster : public Raster {
public:
  BinaryRaster(const std::string& name, const Lattice& lattice, Bytes& bytes, double missing)
      : Raster(name, lattice, {}),
        values_(bytes.take(box_of(lattice.nodes).cells() * sizeof(Stored),
                           fmt::format("a grid of {} × {}", lattice.nodes.x, lattice.nodes.y))),
        missing_(missing) {}

private:
  [[nodiscard]] std::vector<float> read_stored(const Box& part) const override {
    std::vector<float> heights(part.cells());
    std::vector<Stored> row(part.width());
    auto height = heights.begin();
    for (Index y = part.y0; y < part.y1; ++y) {
      std::memcpy(row.data(), &values_[(y * stored_shape().x + part.x0) * sizeof(Stored)],
                  row.size() * sizeof(Stored));
      for (const Stored value : row) *height++ = value == missing_ ? blank : height_or_blank(value);
    }
    return heights;
  }

  std::string_view values_;
  double missing_;
};

template <class Number>
void append(std::string& bytes, Number value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::unique_ptr<Raster> parse_surfer6(std::string_view bytes, const std::string& name) {
  Bytes file(bytes.substr(4), name);
  const auto columns = file.number<std::int16_t>();
  const auto rows = file.number<std::int16_t>();
  double limits[6];
  for (double& limit : limits) limit = file.number<double>();
  const Lattice lattice = lattice_between(checked_shape(columns, rows, {name}), limits[0],
                                          limits[1], limits[2], limits[3]);
  auto raster = std::make_unique<BinaryRaster<float>>(name, lattice, file, blank);
  // Less than a row or a column can only be padding.
  if (file.left() < std::min(columns, rows) * sizeof(float)) return raster;
  throw InputError(
      {name}, fmt::format("has {} bytes more than its header's {} × {} values in single precision",
                          file.left(), columns, rows));
}

std::unique_ptr<Raster> parse_surfer7(std::string_view bytes, const std::string& name) {
  Bytes file(bytes, name);
  // Returns the length of the section, having passed over any others.
  const auto go_to = [&](std::string_view tag) {
    while (file.take(4, "a section") != tag) file.take(file.number<std::uint32_t>(), "a section");
    return file.number<std::uint32_t>();
  };
  const std::uint32_t length = go_to("GRID");
  Bytes header(file.take(length, "the header"), name);
  const auto rows = header.number<std::int32_t>();
  const auto columns = header.number<std::int32_t>();
  double numbers[8];
  for (double& number : numbers) number = header.number<double>();
  const auto [west, south, lon_step, lat_step, lowest, highest, rotation, missing] = numbers;
  if (rotation != 0) throw InputError({name}, "a rotated grid cannot be read");
  go_to("DATA");
  const Lattice lattice{checked_shape(columns, rows, {name}), west, south, lon_step, lat_step};
  return std::make_unique<BinaryRaster<double>>(name, lattice, file, missing);
}

std::string surfer6_header(const Lattice& lattice, double lowest, double highest) {
  std::string bytes = "DSBB";
  append(bytes, static_cast<std::int16_t>(lattice.nodes.x));
  append(bytes, static_cast<std::int16_t>(lattice.nodes.y));
  for (const double limit :
       {lattice.west, lattice.east(), lattice.south, lattice.north(), lowest, highest}) {
    append(bytes, limit);
  }
  return bytes;
}

}  // namespace miniapp::io

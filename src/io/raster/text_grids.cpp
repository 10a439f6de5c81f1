// Surfer 6 text and ESRI ASCII: a header, and then the heights.

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "miniapp/detail/io/raster/words.hpp"

namespace miniapp::io {
namespace {

std::unique_ptr<Raster> parse_surfer_text(Words& words) {
  words.take();
  const double columns = words.number("the number of columns");
  const double rows = words.number("the number of rows");
  const Extent nodes = checked_shape(columns, rows, words.origin());
  std::array<double, 6> limits{};
  for (double& limit : limits) limit = words.number("a limit");
  return std::make_unique<TextRaster>(
      words.origin().source, lattice_between(nodes, limits[0], limits[1], limits[2], limits[3]),
      Raster::Order{}, read_heights(words, nodes));
}

const std::vector<std::string>& esri_keys() {
  static const std::vector<std::string> keys{"ncols",     "nrows",        "xllcorner", "yllcorner",
                                             "xllcenter", "yllcenter",    "cellsize",  "dx",
                                             "dy",        "nodata_value", "xlower",    "ylower"};
  return keys;
}

bool is_esri_key(std::string_view word) {
  return std::ranges::find(esri_keys(), lower_case(word)) != esri_keys().end();
}

bool is_surfer_tag(std::string_view word) { return word == "DSAA"; }

std::map<std::string, double> read_esri_header(Words& words) {
  std::map<std::string, double> header;
  while (!words.peek().empty() && std::isalpha(static_cast<unsigned char>(words.peek()[0])) != 0 &&
         !parse_real(words.peek())) {
    const std::string key = lower_case(words.take());
    if (!is_esri_key(key)) {
      throw InputError(words.origin(),
                       fmt::format("unknown key '{:.60}'; the nearest valid key is '{}'", key,
                                   nearest(key, esri_keys())));
    }
    // GDAL declares NaN as a marker too.
    const bool is_marker = key == "nodata_value" && parse_real(words.peek());
    const double value = is_marker ? *parse_real(words.take()) : words.number(key);
    // GeoClaw's name for the first node's coordinate is xlower.
    if (!header.emplace(key.ends_with("lower") ? key[0] + std::string("llcenter") : key, value)
             .second) {
      throw InputError(words.origin(), fmt::format("'{}' is given twice", key));
    }
  }
  for (const std::string axis : {"x", "y"}) {
    if (!header.contains(axis + "llcorner") || !header.contains(axis + "llcenter")) continue;
    throw InputError(words.origin(),
                     fmt::format("the header has both {0}llcorner and {0}llcenter", axis));
  }
  constexpr double default_marker = -9999;
  header.emplace("nodata_value", default_marker);
  return header;
}

std::unique_ptr<Raster> parse_esri(Words& words) {
  const std::map<std::string, double> header = read_esri_header(words);
  const auto value = [&](const std::string& key) {
    if (header.contains(key)) return header.at(key);
    throw InputError(words.origin(), fmt::format("the header lacks '{}'", key));
  };
  const auto step = [&](const std::string& axis) {
    return without_rounding(value(header.contains("d" + axis) ? "d" + axis : "cellsize"));
  };
  const auto first = [&](const std::string& axis) {
    return without_rounding(header.contains(axis + "llcenter")
                                ? value(axis + "llcenter")
                                : value(axis + "llcorner") + step(axis) / 2);
  };
  const Lattice lattice{checked_shape(value("ncols"), value("nrows"), words.origin()), first("x"),
                        first("y"), step("x"), step("y")};
  const float missing = height_or_blank(value("nodata_value"));
  return std::make_unique<TextRaster>(words.origin().source, lattice,
                                      Raster::Order{.north_first = true},
                                      read_heights(words, lattice.nodes, missing));
}

/// Whether the text starts with such a word. Unlike XYZ, these formats have no place for a title.
template <class Predicate>
bool has_header(Words words, Predicate is_start) {
  words.peek();
  const Origin top = words.origin();
  constexpr int lines_looked_at = 20;
  for (int line = 0; line < lines_looked_at; ++line, words.take_line()) {
    if (!is_start(words.peek())) continue;
    if (line == 0) return true;
    throw InputError(top, fmt::format("this line is no part of the header that follows with '{}'; "
                                      "correct it, or make it a comment with #",
                                      words.peek()));
  }
  return false;
}

}  // namespace

std::unique_ptr<Raster> parse_text_grid(std::string_view text, const std::string& name,
                                        Coordinates coordinates) {
  std::string copy;
  text = plain_text(text, copy);
  Words words(text, name);
  if (has_header(words, is_surfer_tag)) return parse_surfer_text(words);
  if (has_header(words, is_esri_key)) return parse_esri(words);
  if (has_geoclaw_header(words)) return parse_topo(words);
  return parse_xyz(text, name, coordinates);
}

}  // namespace miniapp::io

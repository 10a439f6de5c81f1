// Surfer 6 text and ESRI ASCII: a header, and then the heights.

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "miniapp/detail/io/raster/text_raster.hpp"

namespace miniapp::io {
namespace {

/// Hands out a text's words, and counts its lines. From # to the end of a line is a comment.
class Words {
public:
  Words(std::string_view text, const std::string& name) : rest_(text), origin_{name, 1} {}

  /// Empty at the end.
  std::string_view peek() {
    while (!rest_.empty() && (is_blank(rest_.front()) || rest_.front() == '#')) {
      if (rest_.front() == '#') {
        take_line();
        continue;
      }
      const bool ends_line =
          rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n"));
      rest_.remove_prefix(1);
      if (ends_line && !rest_.empty()) ++origin_.line;
    }
    return {rest_.begin(), std::find_if(rest_.begin(), rest_.end(), is_blank)};
  }

  std::string_view take() { return take_front(peek().size()); }
  std::string_view take_line() { return take_front(rest_.find_first_of("\r\n")); }
  double number(std::string_view what) {
    if (peek().empty()) throw InputError(origin_, fmt::format("is cut short before {}", what));
    return require_real(take(), what, origin_);
  }

  [[nodiscard]] const Origin& origin() const { return origin_; }

private:
  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  std::string_view take_front(std::size_t count) {
    const std::string_view front = rest_.substr(0, count);
    rest_.remove_prefix(front.size());
    return front;
  }

  std::string_view rest_;
  Origin origin_;
};

TextHeights read_heights(Words& words, const Extent& nodes, float missing = blank) {
  const Index count = box_of(nodes).cells();
  TextHeights heights;
  heights.missing = missing;
  for (auto word = words.take(); !word.empty(); word = words.take()) {
    if (std::ssize(heights.values) == count) {
      throw InputError(words.origin(),
                       fmt::format("has more values than its header's {} × {}", nodes.x, nodes.y));
    }
    heights.add(word, words.origin());
  }
  if (std::ssize(heights.values) == count) return heights;
  throw InputError(words.origin(), fmt::format("is cut short after {} of {} × {} values",
                                               heights.values.size(), nodes.x, nodes.y));
}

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
  static const std::vector<std::string> keys{"ncols",     "nrows",       "xllcorner", "yllcorner",
                                             "xllcenter", "yllcenter",   "cellsize",  "dx",
                                             "dy",        "nodata_value"};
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
    if (!header.emplace(key, value).second) {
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

/// Takes 0.166666666667 for the ten minutes that it means, since a step's error adds up.
double without_rounding(double degrees) {
  constexpr double parts = 3600 * 100;
  const double exact = std::round(degrees * parts) / parts;
  return std::abs(exact - degrees) < 1e-9 ? exact : degrees;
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
  constexpr std::size_t bytes_looked_at = 4096;
  if (text.substr(0, bytes_looked_at).find('\0') != std::string_view::npos) {
    throw InputError({name},
                     "is no Surfer or netCDF grid, nor UTF-8 text; convert a GeoTIFF or "
                     "unpack an archive first, and save UTF-16 as UTF-8");
  }
  // A grid may fill much of the memory, so it is copied only if it has to be.
  std::string plain;
  text = without_byte_order_mark(text);
  if (std::ranges::any_of(text, [](unsigned char c) { return c >= 0x80; })) {
    plain = plain_punctuation(text);
    text = plain;
  }
  Words words(text, name);
  if (has_header(words, is_surfer_tag)) return parse_surfer_text(words);
  if (has_header(words, is_esri_key)) return parse_esri(words);
  require_geographic(coordinates, name);
  return parse_xyz(text, name);
}

}  // namespace miniapp::io

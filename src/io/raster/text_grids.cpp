// Surfer 6 text, ESRI ASCII and XYZ. These are parsed whole.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "io/raster/formats.hpp"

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

/// Heights in the file's order.
struct Heights {
  void add(std::string_view word, const Origin& origin, std::optional<double> missing = {}) {
    const std::optional<double> parsed = parse_real(word);
    const double value = parsed ? *parsed : require_real(word, "a height", origin);
    const bool is_new_line = nan_lines.empty() || nan_lines.rbegin()->second != origin.line;
    if (!std::isfinite(value) && is_new_line) nan_lines[std::ssize(values)] = origin.line;
    values.push_back(value == missing ? blank : height_or_blank(value));
  }

  std::vector<float> values;
  /// By the position of a line's first value that is not finite.
  std::map<Index, std::size_t> nan_lines;
};

class TextRaster : public Raster {
public:
  TextRaster(const std::string& name, const Lattice& lattice, const Order& order, Heights heights)
      : Raster(name, lattice, order), heights_(std::move(heights)) {}

private:
  [[nodiscard]] std::vector<float> read_stored(const Box& part) const override {
    std::vector<float> values;
    values.reserve(part.cells());
    for (Index y = part.y0; y < part.y1; ++y) {
      const auto row = heights_.values.begin() + y * stored_shape().x;
      values.insert(values.end(), row + part.x0, row + part.x1);
    }
    return values;
  }

  [[nodiscard]] std::size_t line_of_nan(Index position) const override {
    const auto after = heights_.nan_lines.upper_bound(position);
    return after == heights_.nan_lines.begin() ? 0 : std::prev(after)->second;
  }

  Heights heights_;
};

Heights read_heights(Words& words, const Extent& nodes, std::optional<double> missing = {}) {
  const Index count = box_of(nodes).cells();
  Heights heights;
  for (auto word = words.take(); !word.empty(); word = words.take()) {
    if (std::ssize(heights.values) == count) {
      throw InputError(words.origin(),
                       fmt::format("has more values than its header's {} × {}", nodes.x, nodes.y));
    }
    heights.add(word, words.origin(), missing);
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

bool is_esri_key(std::string_view word) {
  static const std::array keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                               "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
  return std::find(keys.begin(), keys.end(), lower_case(word)) != keys.end();
}

/// Takes 0.166666666667 for the ten minutes that it means, since a step's error adds up.
double without_rounding(double degrees) {
  constexpr double parts = 3600 * 100;
  const double exact = std::round(degrees * parts) / parts;
  return std::abs(exact - degrees) < 1e-9 ? exact : degrees;
}

std::unique_ptr<Raster> parse_esri(Words& words) {
  std::map<std::string, double> header;
  while (is_esri_key(words.peek())) {
    const std::string key = lower_case(words.take());
    if (key == "nodata_value" && lower_case(words.peek()) == "nan") {
      words.take();
    } else {
      header[key] = words.number(key);
    }
  }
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
  const double missing = header.contains("nodata_value") ? value("nodata_value") : blank;
  return std::make_unique<TextRaster>(words.origin().source, lattice,
                                      Raster::Order{.north_first = true},
                                      read_heights(words, lattice.nodes, missing));
}

struct Point {
  double lon;
  double lat;
  std::size_t line;
};

std::vector<Point> read_points(Words& words, Heights& heights) {
  std::vector<Point> points;
  for (bool is_first = true; !words.peek().empty(); is_first = false) {
    const std::string_view line = words.take_line();
    const auto columns = split_words(line.substr(0, line.find('#')), " \t,;");
    const Origin& origin = words.origin();
    if (columns.size() != 3) {
      throw InputError(origin,
                       fmt::format("{}expected longitude, latitude and height, with "
                                   "decimal points and no decimal commas",
                                   is_first ? "is no Surfer, ESRI or netCDF grid; as XYZ, " : ""));
    }
    const bool is_heading = is_first && std::none_of(columns.begin(), columns.end(), parse_real);
    if (is_heading) continue;
    points.push_back({require_real(columns[0], "a longitude", origin),
                      require_real(columns[1], "a latitude", origin), origin.line});
    heights.add(columns[2], origin);
  }
  return points;
}

void require_even_spacing(const std::vector<Point>& points, Index run, bool by_columns,
                          const std::string& name) {
  const Point& first = points.front();
  const Index runs = std::ssize(points) / run;
  const Extent nodes = by_columns ? Extent{runs, run} : Extent{run, runs};
  const Lattice even =
      lattice_between(nodes, first.lon, points.back().lon, first.lat, points.back().lat);
  for (Index k = 0; k < std::ssize(points); ++k) {
    const double lon = even.lon(static_cast<double>(by_columns ? k / run : k % run));
    const double lat = even.lat(static_cast<double>(by_columns ? k % run : k / run));
    if (std::abs(points[k].lon - lon) <= coordinate_tolerance * std::abs(even.lon_step) &&
        std::abs(points[k].lat - lat) <= coordinate_tolerance * std::abs(even.lat_step)) {
      continue;
    }
    throw InputError({name, points[k].line},
                     fmt::format("an evenly spaced grid has {:g}, {:g} here", lon, lat));
  }
}

std::unique_ptr<Raster> parse_xyz(Words& words) {
  Heights heights;
  const std::vector<Point> points = read_points(words, heights);
  const Origin& end = words.origin();
  if (points.size() < 4) throw InputError(end, "has too few points for a grid");
  const Point& first = points.front();
  const Point& last = points.back();
  const bool by_columns = points[1].lon == first.lon;
  const Index run =
      std::find_if(points.begin(), points.end(),
                   [&](const Point& point) {
                     return by_columns ? point.lon != first.lon : point.lat != first.lat;
                   }) -
      points.begin();
  if (std::ssize(points) % run != 0) {
    throw InputError(end, fmt::format("is cut short, or has gaps: {} points are not rows of {}",
                                      points.size(), run));
  }
  const Index runs = std::ssize(points) / run;
  const Extent nodes = checked_shape(by_columns ? runs : run, by_columns ? run : runs, end);
  require_even_spacing(points, run, by_columns, end.source);
  const auto [west, east] = std::minmax(first.lon, last.lon);
  const auto [south, north] = std::minmax(first.lat, last.lat);
  return std::make_unique<TextRaster>(
      end.source, lattice_between(nodes, west, east, south, north),
      Raster::Order{first.lon > last.lon, first.lat > last.lat, by_columns}, std::move(heights));
}

}  // namespace

std::unique_ptr<Raster> parse_text_grid(std::string_view text, const std::string& name) {
  constexpr std::size_t bytes_looked_at = 4096;
  if (text.substr(0, bytes_looked_at).find('\0') != std::string_view::npos) {
    throw InputError({name},
                     "is no Surfer or netCDF grid, nor UTF-8 text; convert a GeoTIFF or "
                     "unpack an archive first, and save UTF-16 as UTF-8");
  }
  Words words(without_byte_order_mark(text), name);
  if (words.peek() == "DSAA") return parse_surfer_text(words);
  return is_esri_key(words.peek()) ? parse_esri(words) : parse_xyz(words);
}

}  // namespace miniapp::io

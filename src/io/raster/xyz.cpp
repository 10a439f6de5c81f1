// XYZ: a line for each node, perhaps under a title and the headings of the columns.

#include <algorithm>
#include <array>
#include <tuple>

#include "miniapp/detail/io/raster/text_raster.hpp"
#include "miniapp/detail/io/raster/units.hpp"

namespace miniapp::io {
namespace {

constexpr std::size_t most_title_lines = 10'000;
constexpr std::string_view xyz_separators = " \t,;\"";

struct Point {
  double lon;
  double lat;
  std::size_t line;
};

/// A column's name and unit, from "elevation (m)", "z_ft" or, in a row of units, "feet".
struct Heading {
  std::string_view name;
  std::string_view unit;
};

/// Blanks separate the labels only if nothing else does, and nothing separates inside brackets.
std::vector<std::string_view> labels_of(std::string_view line) {
  const std::string_view separators = split_words(line, ",;\t").size() >= 3 ? ",;\t" : " \t";
  std::vector<std::string_view> labels;
  std::size_t start = 0;
  bool in_brackets = false;
  for (std::size_t k = 0; k <= line.size(); ++k) {
    if (k < line.size()) {
      in_brackets =
          line[k] == '(' || line[k] == '[' || (in_brackets && line[k] != ')' && line[k] != ']');
      if (in_brackets || separators.find(line[k]) == std::string_view::npos) continue;
    }
    const std::string_view label = trimmed(line.substr(start, k - start), " \"#");
    if (!label.empty()) labels.push_back(label);
    start = k + 1;
  }
  return labels;
}

std::vector<Heading> headings_of(std::string_view line) {
  std::vector<Heading> headings;
  for (const std::string_view label : labels_of(line)) {
    const std::string_view name = trimmed(label.substr(0, label.find_first_of("([")));
    if (!name.empty() || headings.empty()) headings.push_back({name, {}});
    headings.back().unit = unit_in_brackets(label);
    const std::string_view last_word = name.substr(name.find_last_of("_ ") + 1);
    if (parse_height_unit(last_word)) headings.back().unit = last_word;
  }
  return headings;
}

bool names_longitude(std::string_view name) {
  return name.starts_with("lon") || name == "lng" || name == "x" || name == "easting" ||
         name == "degrees_east";
}

bool names_latitude(std::string_view name) {
  return name.starts_with("lat") || name == "y" || name == "northing" || name == "degrees_north";
}

bool names_height(std::string_view name) {
  constexpr std::array stems{"z", "elev", "height", "alt", "topo", "bathy", "depth"};
  return std::ranges::any_of(stems, [&](const char* stem) { return name.starts_with(stem); });
}

/// What the lines above the numbers say about the columns.
struct Columns {
  /// A line is a title unless it has a label for each value, and names the axes and, among more
  /// than three columns, the height.
  void read(std::string_view line, const Origin& origin, std::size_t values_in_row,
            Coordinates coordinates) {
    const std::string lower = lower_case(line);
    std::vector<Heading> headings = headings_of(lower);
    const auto column_that = [&](auto names) -> std::size_t {
      return std::ranges::find_if(headings, names, &Heading::name) - headings.begin();
    };
    const std::size_t x = column_that(names_longitude);
    const std::size_t y = column_that(names_latitude);
    // Blanks split a last label such as "water depth in feet".
    const std::size_t named = column_that(names_height);
    if (values_in_row == 3 && headings.size() > 3 && x + y == 1 && named < headings.size()) {
      headings[2] = {headings[named].name, headings.back().unit};
      headings.resize(3);
    }
    if (headings.size() != values_in_row || std::max(x, y) >= headings.size()) return;
    const std::size_t z = headings.size() == 3 ? 3 - x - y : named;
    if (z == headings.size()) return;
    std::tie(lon, lat, height, count) = std::tuple(x, y, z, headings.size());
    for (const Heading& axis : {headings[x], headings[y]}) {
      if (coordinates == Coordinates::cartesian) {
        require_metres(axis.unit, axis.name, origin);
        continue;
      }
      if (!parse_height_unit(axis.unit)) continue;
      throw InputError(origin,
                       fmt::format("the column '{:.60}' is in {}, and a grid must be in degrees",
                                   axis.name, axis.unit));
    }
    if (!headings[z].unit.empty())
      unit = require_height_unit(headings[z].unit, headings[z].name, origin);
    if (headings[z].name.starts_with("depth")) depth_heading = origin;
  }

  std::size_t lon = 0;
  std::size_t lat = 1;
  std::size_t height = 2;
  std::size_t count = 3;
  HeightUnit unit;
  std::optional<Origin> depth_heading;
};

/// A damaged first row must not pass for a title.
bool could_be_row(const std::vector<std::string_view>& words) {
  const auto numbers =
      std::ranges::count_if(words, [](auto word) { return parse_real(word).has_value(); });
  return numbers >= 2 &&
         (numbers + 1 == std::ssize(words) || (parse_real(words[0]) && parse_real(words[1])));
}

/// Depths are written with either sign, so only negative ones leave no doubt.
void refuse_positive_depths(const TextHeights& heights, const Origin& heading) {
  const auto count = [&](auto condition) {
    return std::ranges::count_if(heights.values, condition);
  };
  if (count([](float h) { return h > 0 && h != blank; }) <= count([](float h) { return h < 0; }))
    return;
  throw InputError(heading,
                   "the column 'depth' is mostly positive; head it 'depth (m below sea level)' if "
                   "the sea is positive, or 'elevation' if the land is");
}

std::vector<Point> read_points(std::string_view text, const std::string& name, TextHeights& heights,
                               Coordinates coordinates) {
  std::vector<Point> points;
  Columns columns;
  std::vector<std::pair<std::string_view, Origin>> above;
  for (Origin origin{name, 1}; !text.empty(); ++origin.line) {
    const std::string_view line = take_first_line(text);
    const auto words = split_words(line.substr(0, line.find('#')), xyz_separators);
    if (points.empty()) {
      if (!could_be_row(words)) {
        above.emplace_back(line, origin);
        if (above.size() > most_title_lines) break;
        continue;
      }
      for (const auto& [title, place] : above)
        columns.read(title, place, words.size(), coordinates);
      heights.metres_upward = columns.unit.metres_upward();
    }
    if (words.empty()) continue;
    if (words.size() != columns.count) {
      const bool commas_may_split =
          words.size() > columns.count && line.find(',') != std::string_view::npos;
      throw InputError(
          origin,
          fmt::format(
              "expected {} values, for longitude, latitude and height or as the heading says, not "
              "{}{}",
              columns.count, words.size(),
              commas_may_split ? "; numbers take no decimal commas or thousands separators" : ""));
    }
    points.push_back({require_real(words[columns.lon], "a longitude", origin),
                      require_real(words[columns.lat], "a latitude", origin), origin.line});
    heights.add(words[columns.height], origin);
  }
  if (columns.depth_heading && !columns.unit.is_downward) {
    refuse_positive_depths(heights, *columns.depth_heading);
  }
  return points;
}

/// Each stretch of so many points runs one way. Metres are left for the lattice to refuse.
void unwrap_longitudes(std::vector<Point>& points, Index stretch) {
  if (std::ranges::any_of(points, [](const Point& point) { return std::abs(point.lon) > 360; }))
    return;
  for (Index k = 0; k < std::ssize(points); ++k) {
    if (k % stretch > 0) points[k].lon = unwrapped(points[k].lon, points[k - 1].lon);
  }
}

void require_even_spacing(const std::vector<Point>& points, Index run, bool by_columns,
                          const std::string& name) {
  const Point& first = points.front();
  const Index runs = std::ssize(points) / run;
  const Extent nodes = by_columns ? Extent{runs, run} : Extent{run, runs};
  const Lattice even =
      lattice_between(nodes, first.lon, points.back().lon, first.lat, points.back().lat);
  const double lon_tolerance = coordinate_tolerance(even.west, even.east(), even.lon_step);
  const double lat_tolerance = coordinate_tolerance(even.south, even.north(), even.lat_step);
  for (Index k = 0; k < std::ssize(points); ++k) {
    const double lon = even.lon(static_cast<double>(by_columns ? k / run : k % run));
    const double lat = even.lat(static_cast<double>(by_columns ? k % run : k / run));
    if (std::abs(points[k].lon - lon) <= lon_tolerance &&
        std::abs(points[k].lat - lat) <= lat_tolerance) {
      continue;
    }
    throw InputError({name, points[k].line},
                     fmt::format("an evenly spaced grid has {:g}, {:g} here", lon, lat));
  }
}

}  // namespace

std::unique_ptr<Raster> parse_xyz(std::string_view text, const std::string& name,
                                  Coordinates coordinates) {
  TextHeights heights;
  std::vector<Point> points = read_points(text, name, heights, coordinates);
  if (points.empty()) {
    throw InputError({name},
                     "is in no form that is read: it is no Surfer, ESRI or netCDF grid, nor "
                     "GeoClaw's, and has no line of longitude, latitude and height, as XYZ has");
  }
  const Origin end{name, points.back().line};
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
  if (coordinates == Coordinates::geographic)
    unwrap_longitudes(points, by_columns ? std::ssize(points) : run);
  require_even_spacing(points, run, by_columns, name);
  const auto [west, east] = std::minmax(first.lon, last.lon);
  const auto [south, north] = std::minmax(first.lat, last.lat);
  return std::make_unique<TextRaster>(
      name, lattice_between(nodes, west, east, south, north),
      Raster::Order{first.lon > last.lon, first.lat > last.lat, by_columns}, std::move(heights));
}

}  // namespace miniapp::io

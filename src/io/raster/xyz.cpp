// XYZ: a line for each node, perhaps under a title and the headings of the columns.

#include <algorithm>

#include "io/raster/text_raster.hpp"
#include "io/raster/units.hpp"

namespace miniapp::io {
namespace {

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
  return name.starts_with("lon") || name == "lng" || name == "x" || name == "degrees_east";
}

bool names_latitude(std::string_view name) {
  return name.starts_with("lat") || name == "y" || name == "degrees_north";
}

/// What the lines above the numbers say about the columns.
struct Columns {
  /// Any line but three headings, of which the first two name the axes, is a title.
  void read(std::string_view line, const Origin& origin) {
    const std::string lower = lower_case(line);
    const std::vector<Heading> headings = headings_of(lower);
    if (headings.size() != 3) return;
    const bool is_swapped = names_latitude(headings[0].name) && names_longitude(headings[1].name);
    if (!is_swapped && !(names_longitude(headings[0].name) && names_latitude(headings[1].name)))
      return;
    latitude_first = is_swapped;
    for (const Heading& axis : {headings[0], headings[1]}) {
      if (!parse_height_unit(axis.unit)) continue;
      throw InputError(origin,
                       fmt::format("the column '{:.60}' is in {}, and a grid must be in degrees",
                                   axis.name, axis.unit));
    }
    const Heading& third = headings[2];
    if (!third.unit.empty()) unit = require_height_unit(third.unit, third.name, origin);
    if (third.name.starts_with("depth")) depth_heading = origin;
  }

  bool latitude_first = false;
  HeightUnit unit;
  std::optional<Origin> depth_heading;
};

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

std::vector<Point> read_points(std::string_view text, const std::string& name,
                               TextHeights& heights) {
  std::vector<Point> points;
  Columns columns;
  for (Origin origin{name, 1}; !text.empty(); ++origin.line) {
    const std::string_view line = take_first_line(text);
    const auto words = split_words(line.substr(0, line.find('#')), xyz_separators);
    if (points.empty() && (words.size() < 2 || !parse_real(words[0]) || !parse_real(words[1]))) {
      columns.read(line, origin);
      heights.metres_upward = columns.unit.metres_upward();
      continue;
    }
    if (words.empty()) continue;
    if (words.size() != 3) {
      const bool commas_may_split = words.size() > 3 && line.find(',') != std::string_view::npos;
      throw InputError(
          origin,
          fmt::format(
              "expected longitude, latitude and height, not {} value(s){}", words.size(),
              commas_may_split ? "; numbers take no decimal commas or thousands separators" : ""));
    }
    points.push_back({require_real(words[columns.latitude_first ? 1 : 0], "a longitude", origin),
                      require_real(words[columns.latitude_first ? 0 : 1], "a latitude", origin),
                      origin.line});
    heights.add(words[2], origin);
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

std::unique_ptr<Raster> parse_xyz(std::string_view text, const std::string& name) {
  TextHeights heights;
  std::vector<Point> points = read_points(text, name, heights);
  if (points.empty()) {
    throw InputError({name},
                     "is no Surfer, ESRI or netCDF grid, and has no line of longitude, latitude "
                     "and height, as XYZ has");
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
  unwrap_longitudes(points, by_columns ? std::ssize(points) : run);
  require_even_spacing(points, run, by_columns, name);
  const auto [west, east] = std::minmax(first.lon, last.lon);
  const auto [south, north] = std::minmax(first.lat, last.lat);
  return std::make_unique<TextRaster>(
      name, lattice_between(nodes, west, east, south, north),
      Raster::Order{first.lon > last.lon, first.lat > last.lat, by_columns}, std::move(heights));
}

}  // namespace miniapp::io

// Parses a file of points of interest, as people type it or spreadsheets save it.

#include <algorithm>
#include <utility>

#include <miniapp/plugin.hpp>

#include "easywave/gauges/poi_fields.hpp"
#include "easywave/gauges/pois.hpp"
#include "easywave/lines.hpp"

namespace miniapp::easywave {
namespace {

/// A line with a number that could be in degrees may be a damaged point, and so is no title.
bool is_poi_title(std::string_view line) {
  return std::ranges::none_of(split_words(line, " \t,;\""), [](std::string_view word) {
    const std::string_view whole_part = trimmed(word.substr(0, word.find_first_of(".°NSEW")), "+-");
    return looks_like_number(word) && whole_part.size() <= 3;
  });
}

bool has_index(const Fields& fields) { return fields.size() == 2 && parse_integer(fields[1]); }

void read_index(Poi& poi, const Fields& fields) {
  if (fields.size() != 2) throw InputError({}, "expected a name and an index");
  poi.index = require_integer(fields[1], "the index", {});
}

void read_position(Poi& poi, const Fields& fields, io::Coordinates coordinates) {
  if (fields.size() < 3) {
    throw InputError({}, "expected a name, a longitude and a latitude, with one kind of separator");
  }
  if (fields.size() > 3 && !fields[1].empty() && !looks_like_number(fields[1])) {
    throw InputError(
        {}, fmt::format("'{:.60}' is no coordinate; a name with blanks needs double quotes",
                        fields[1]));
  }
  poi.lon = require_real(fields[1], "the longitude", {});
  poi.lat = require_real(fields[2], "the latitude", {});
  if (coordinates == io::Coordinates::cartesian) return;
  if (std::abs(poi.lon) > 720)
    throw InputError({}, fmt::format("its longitude, {:g}, is not in degrees", poi.lon));
  if (std::abs(poi.lat) > 90) {
    throw InputError(
        {}, fmt::format("its latitude is {:g}; without a heading, longitude comes first", poi.lat));
  }
}

bool amplifies(const Fields& fields, const Origin& origin) {
  if (fields.size() < 4) return true;
  const std::optional<Index> flag = parse_integer(fields[3]);
  if (flag == 0 || flag == 1) return flag == 1;
  throw InputError(origin,
                   fmt::format("the fourth column must be 1, to scale the heights by Green's law, "
                               "or 0, not '{:.60}'; a point's depth comes from the grid",
                               fields[3]));
}

/// Joins a name's words with underscores, since blanks separate the names in easyWave's files.
std::string name_in(const Fields& fields) {
  const std::vector<std::string_view> words = split_words(fields[0]);
  return join({words.begin(), words.end()}, "_");
}

}  // namespace

std::vector<Poi> parse_pois(std::string_view text, const std::string& name,
                            io::Coordinates coordinates) {
  const std::vector<Line> lines = lines_with_content(text, name);
  const auto any_line = [&](auto condition) {
    return std::ranges::any_of(lines,
                               [&](const Line& line) { return condition(fields_of(line.text)); });
  };
  const bool by_index = !any_line(has_position) && any_line(has_index);
  std::optional<ColumnOrder> order;
  bool is_past_titles = false;
  bool has_warned = false;
  std::vector<Poi> pois;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const Line& line = lines[k];
    const Fields fields = order ? order->in_usual_order(line.text) : fields_of(line.text);
    is_past_titles = is_past_titles || (by_index ? has_index(fields) : has_position(fields));
    if (!is_past_titles && is_poi_title(line.text)) {
      if (!order && k + 1 < lines.size()) order = ColumnOrder::under(line.text, lines[k + 1].text);
      continue;
    }
    Poi& poi = pois.emplace_back(
        Poi{.name = name_in(fields), .line = std::string(line.typed), .origin = line.origin});
    try {
      if (poi.name.empty()) throw InputError({}, "it has no name");
      if (by_index) {
        read_index(poi, fields);
      } else {
        read_position(poi, fields, coordinates);
      }
    } catch (const InputError& error) {
      poi.error = error.what();
      continue;
    }
    poi.amplify = amplifies(fields, line.origin);
    if (fields.size() > 4 && !std::exchange(has_warned, true)) {
      log::warn(line.origin.say(
          fmt::format("columns after the fourth, such as '{:.60}', are not used", fields[4])));
    }
  }
  return pois;
}

}  // namespace miniapp::easywave

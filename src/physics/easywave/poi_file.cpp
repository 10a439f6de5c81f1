// The lines of a file of points of interest, as people type them and spreadsheets save them.

#include <algorithm>
#include <utility>

#include "core/log.hpp"
#include "physics/easywave/lines.hpp"
#include "physics/easywave/pois.hpp"

namespace miniapp::easywave {
namespace {

using Fields = std::vector<std::string>;

/// Splits at a delimiter or, for ' ', at blanks. Quotes protect what they enclose. A comment starts
/// at a ; that is no delimiter or, after the name, at a # that follows a blank.
Fields split_fields(std::string_view line, char delimiter) {
  Fields fields(1);
  bool is_quoted = false;
  char previous = ' ';
  for (const char c : line) {
    const bool is_blank = c == ' ' || c == '\t';
    if (c == '"') {
      is_quoted = !is_quoted;
      if (is_quoted && previous == '"') fields.back() += c;
    } else if (!is_quoted && (delimiter == ' ' ? is_blank : c == delimiter)) {
      // A run of blanks separates once.
      if (!is_blank || !fields.back().empty()) fields.emplace_back();
    } else if (!is_quoted && (c == ';' || (c == '#' && previous == ' ' && fields.size() > 1))) {
      break;
    } else {
      fields.back() += c;
    }
    previous = is_blank ? ' ' : c;
  }
  for (std::string& field : fields) {
    if (delimiter == ' ' && field.ends_with(',')) field.pop_back();
    field = std::string(trimmed(field));
  }
  while (fields.size() > 1 && fields.back().empty()) fields.pop_back();
  return fields;
}

/// As in "Buoy 200.5", which is left when a line mixes its separators.
bool has_swallowed_longitude(std::string_view name) {
  const std::vector<std::string_view> words = split_words(name, " \t,");
  return words.size() > 1 && std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
           return word.find('.') != std::string_view::npos && parse_real(word);
         });
}

bool has_position(const Fields& fields) {
  return fields.size() >= 3 && parse_real(fields[1]) && parse_real(fields[2]);
}

/// Blanks separate the fields, as in easyWave, unless only a delimiter makes a point of the line.
Fields fields_of(std::string_view line) {
  Fields by_blanks = split_fields(line, ' ');
  const auto has_clean_name = [&](const Fields& fields) {
    return line.starts_with('"') || !has_swallowed_longitude(fields[0]);
  };
  if (!has_clean_name(by_blanks)) by_blanks.resize(1);
  if (has_position(by_blanks) && std::abs(*parse_real(by_blanks[2])) <= 90 &&
      (by_blanks.size() == 3 || parse_integer(by_blanks[3]))) {
    return by_blanks;
  }
  for (const char delimiter : {';', '\t', ','}) {
    Fields fields = split_fields(line, delimiter);
    if (fields.size() < 2 || !has_clean_name(fields)) continue;
    const bool has_number = looks_like_number(fields[1]) && split_words(fields[1]).size() == 1;
    // Two fields of "Buoy 200 19,5" are not a name and an index.
    if (has_number && (fields.size() > 2 || by_blanks.size() < 3)) return fields;
  }
  return by_blanks;
}

/// A line with two numbers may be a damaged point, and so is never passed over in silence.
bool is_poi_title(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line, " \t,;\"");
  return std::ranges::count_if(words, looks_like_number) < (words.size() > 2 ? 2 : 1);
}

bool heads_latitude_first(std::string_view title) {
  const std::string lower = lower_case(title);
  const std::vector<std::string_view> words = split_words(lower, " \t,;\"_/([");
  const auto place = [&](std::string_view axis) {
    return std::ranges::find_if(
        words, [&](std::string_view word) { return word.size() >= 3 && axis.starts_with(word); });
  };
  return place("latitude") < place("longitude") && place("longitude") != words.end();
}

void read_index(Poi& poi, const Fields& fields) {
  if (fields.size() != 2) throw InputError({}, "expected a name and an index");
  poi.index = require_integer(fields[1], "the index", {});
}

void read_position(Poi& poi, const Fields& fields, bool latitude_first) {
  if (fields.size() < 3) {
    throw InputError({}, "expected a name, a longitude and a latitude, with one kind of separator");
  }
  if (fields.size() > 3 && !fields[1].empty() && !looks_like_number(fields[1])) {
    throw InputError(
        {}, fmt::format("'{:.60}' is no coordinate; a name with blanks needs double quotes",
                        fields[1]));
  }
  poi.lon = require_real(fields[latitude_first ? 2 : 1], "the longitude", {});
  poi.lat = require_real(fields[latitude_first ? 1 : 2], "the latitude", {});
  if (std::abs(poi.lon) > 720)
    throw InputError({}, fmt::format("its longitude, {:g}, is not in degrees", poi.lon));
  if (std::abs(poi.lat) > 90) {
    throw InputError({}, fmt::format("its latitude is {:g}; {} comes first", poi.lat,
                                     latitude_first ? "by the heading, latitude" : "longitude"));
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

/// One word, since blanks separate the names in easyWave's files.
std::string name_in(const Fields& fields) {
  const std::vector<std::string_view> words = split_words(fields[0]);
  return join({words.begin(), words.end()}, "_");
}

}  // namespace

std::vector<Poi> parse_pois(std::string_view text, const std::string& name) {
  const std::vector<Line> lines = lines_with_content(text, name);
  const bool by_index = std::ranges::none_of(lines, [](const Line& line) {
    return fields_of(line.text).size() > 2 && !is_poi_title(line.text);
  });
  bool latitude_first = false;
  bool is_past_titles = false;
  bool has_warned = false;
  std::vector<Poi> pois;
  for (const Line& line : lines) {
    const Fields fields = fields_of(line.text);
    const bool is_point =
        by_index ? fields.size() == 2 && parse_integer(fields[1]) : has_position(fields);
    is_past_titles = is_past_titles || is_point;
    if (!is_past_titles && is_poi_title(line.text)) {
      latitude_first = heads_latitude_first(line.text);
      continue;
    }
    Poi& poi = pois.emplace_back(
        Poi{.name = name_in(fields), .line = std::string(line.typed), .origin = line.origin});
    try {
      if (poi.name.empty()) throw InputError({}, "it has no name");
      if (by_index) {
        read_index(poi, fields);
      } else {
        read_position(poi, fields, latitude_first);
      }
    } catch (const InputError& error) {
      poi.fault = error.what();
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

#include "miniapp/detail/io/raster/units.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::io {
namespace {

struct Length {
  /// Singular, without blanks, and separated by one.
  std::string_view spellings;
  double metres;
};

constexpr auto lengths = std::to_array<Length>({
    {"m meter metre", 1},
    {"km kilometer kilometre", 1000},
    {"dm decimeter decimetre", 0.1},
    {"cm centimeter centimetre", 0.01},
    {"mm millimeter millimetre", 0.001},
    {"ft foot feet internationalfoot internationalfeet", 0.3048},
    {"usft ftus footus surveyfoot surveyfeet ussurveyfoot ussurveyfeet", 1200.0 / 3937},
    {"fathom ftm", 1.8288},
});

/// The words with which a datum may start.
constexpr std::string_view datum_words =
    "above below relative from wrt positive up down asl amsl msl mhw mhhw mlw mllw navd navd88";

bool is_among(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

std::optional<HeightUnit> parse_height_unit(std::string_view unit) {
  const std::vector<std::string_view> words = split_words(unit, " _-,()");
  const auto datum = std::ranges::find_if(
      words, [](std::string_view word) { return is_among(word, datum_words); });
  std::string name;
  for (auto word = words.begin(); word != datum; ++word) name += *word;
  // "ms" is no plural.
  const bool is_plural = name.size() > 3 && name.ends_with('s');
  const std::string singular = name.substr(0, name.size() - (is_plural ? 1 : 0));
  const bool is_downward =
      std::any_of(datum, words.end(), [](auto word) { return word == "below" || word == "down"; });
  for (const auto& [spellings, metres] : lengths) {
    if (is_among(name, spellings) || is_among(singular, spellings)) {
      return HeightUnit{metres, is_downward};
    }
  }
  return std::nullopt;
}

HeightUnit require_height_unit(std::string_view unit, std::string_view owner,
                               const Origin& origin) {
  if (const auto known = parse_height_unit(unit)) return *known;
  throw InputError(origin, fmt::format("'{:.60}' has the unknown unit '{:.60}'; heights may be in "
                                       "m, km, dm, cm, mm, feet, US survey feet or fathoms",
                                       owner, unit));
}

std::vector<double> in_seconds(std::vector<double> times, std::string_view unit,
                               const Origin& origin) {
  static const std::map<std::string_view, double> lengths{{"", 1},
                                                          {"s", 1},
                                                          {"sec", 1},
                                                          {"second", 1},
                                                          {"ms", 1e-3},
                                                          {"millisecond", 1e-3},
                                                          {"microsecond", 1e-6},
                                                          {"nanosecond", 1e-9},
                                                          {"min", 60},
                                                          {"minute", 60},
                                                          {"h", 3600},
                                                          {"hr", 3600},
                                                          {"hour", 3600},
                                                          {"d", 86400},
                                                          {"day", 86400}};
  std::string_view word = unit.substr(0, unit.find(' '));
  if (word.size() > 2 && word.ends_with('s')) word.remove_suffix(1);
  if (!lengths.contains(word)) {
    throw InputError(origin, fmt::format("the time has the unknown unit '{:.60}'", unit));
  }
  const double first = unit.find(" since ") == std::string_view::npos ? 0 : times.front();
  for (double& time : times) time = (time - first) * lengths.at(word);
  return times;
}

bool is_in_degrees(std::string_view unit) {
  return unit.find("deg") != std::string_view::npos || unit.find("°") != std::string_view::npos;
}

std::string_view unit_in_brackets(std::string_view label) {
  const std::size_t open = label.find_first_of("([");
  return open == std::string_view::npos ? "" : trimmed(label.substr(open), "()[] \t\"");
}

}  // namespace miniapp::io

#include "easywave/coast/boundary.hpp"

#include <algorithm>
#include <cmath>

#include <miniapp/text.hpp>

#include "easywave/lines.hpp"

namespace miniapp::easywave::coast {
namespace {

/// No tide or tsunami comes near this height, in metres, and the usual no-data values exceed it.
constexpr double highest_level = 500;

/// A damaged first row, such as "n/a 0.5", must not pass for a title.
bool is_series_title(const std::vector<std::string_view>& words) {
  if (looks_like_number(words.front())) return false;
  if (!looks_like_number(words.back())) return true;
  return words.size() > 2 && !looks_like_number(words.end()[-2]);
}

/// Takes lines of a time and a height. Titles may precede them.
LevelSeries parse_series(std::string_view text, const std::string& name) {
  LevelSeries series;
  for (const Line& line : lines_with_content(text, name)) {
    const std::vector<std::string_view> words = split_words(line.text, " \t,;\"");
    if (words.empty() || (series.times.empty() && is_series_title(words))) continue;
    // Decimal commas make more than two words, and so cannot be misread.
    if (words.size() != 2) {
      throw InputError(line.origin,
                       fmt::format("expected a time in seconds and a height in metres, "
                                   "with decimal points, but found {} value(s)",
                                   words.size()));
    }
    const double time = require_real(words[0], "the time", line.origin);
    const double level = require_real(words[1], "the height", line.origin);
    if (!series.times.empty() && time <= series.times.back()) {
      throw InputError(line.origin, fmt::format("the times must rise, but {:g} follows {:g}", time,
                                                series.times.back()));
    }
    if (std::abs(level) > highest_level) {
      throw InputError(line.origin, fmt::format("the height, {:g} m, is more than {:g} m from the "
                                                "sea level; leave out the lines of missing values",
                                                level, highest_level));
    }
    series.times.push_back(time);
    series.levels.push_back(level);
  }
  if (series.times.size() < 2) {
    throw InputError({name}, "a series needs at least two lines of a time and a height");
  }
  return series;
}

Boundary::Kind kind_named(const std::string& name) {
  using enum Boundary::Kind;
  if (name == "wave") return wave;
  if (name == "level") return level;
  return name == "wall" ? wall : open;
}

}  // namespace

std::optional<double> LevelSeries::at(double time) const {
  if (times.empty() || time < times.front() || time > times.back()) return std::nullopt;
  const auto k = std::upper_bound(times.begin(), times.end() - 1, time) - times.begin();
  return std::lerp(levels[k - 1], levels[k], (time - times[k - 1]) / (times[k] - times[k - 1]));
}

Boundaries read_boundaries(const Parameters& parameters, const Communicator& comm) {
  Boundaries boundaries;
  for (const Side side : sides) {
    Boundary& boundary = boundaries.at(side);
    const std::string key = fmt::format("boundary.{}", side_names.at(side));
    const std::string series_key = key + "_series";
    if (parameters.has(key)) boundary.kind = kind_named(parameters.text(key));
    if (!parameters.has(series_key)) {
      if (boundary.is_driven()) parameters.refuse(key, fmt::format("needs {}", series_key));
      continue;
    }
    if (!boundary.is_driven()) {
      parameters.refuse(series_key, fmt::format("needs {} to be wave or level", key));
    }
    const std::string& name = parameters.text(series_key);
    boundary.series = parse_series(read_text(comm, name, list_file_limit), name);
    if (boundary.series.times.back() <= 0) {
      throw InputError({name}, "the series ends before the run starts, at 0 s");
    }
  }
  return boundaries;
}

}  // namespace miniapp::easywave::coast

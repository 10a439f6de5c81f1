// GeoClaw's topography, and its moving topography (dtopo). Types 2 and 3 have a header and then
// rows from the north, and differ only in their line breaks. Type 1 is XYZ, after the time in a
// dtopo.

#include <array>

#include "miniapp/detail/io/raster/words.hpp"

namespace miniapp::io {
namespace {

/// A header's line: numbers, and then a label.
struct Entry {
  explicit Entry(Words& words) {
    words.peek();
    origin = words.origin();
    for (const std::string_view word : split_words(words.take_line(), " \t,=")) {
      const std::optional<double> number = parse_real(word);
      if (number) numbers.push_back(*number);
      if (number || trimmed(word, "#!:").empty()) continue;
      label = lower_case(trimmed(word, "#!:"));
      break;
    }
  }

  /// Returns the line's only number.
  [[nodiscard]] double value(std::string_view name) const {
    if (numbers.size() == 1 && std::isfinite(numbers[0]) && !is_key_of_another(name))
      return numbers[0];
    throw InputError(origin, fmt::format("GeoClaw's header has the number {} in this line", name));
  }

  std::vector<double> numbers;
  std::string label;
  Origin origin;

private:
  /// GeoClaw goes by the order of the lines, so a label that contradicts it is a mistake.
  [[nodiscard]] bool is_key_of_another(std::string_view name) const {
    constexpr std::array keys{"mx", "my", "mt", "xlower", "ylower", "t0", "dx", "dy", "dt"};
    return label != name && std::ranges::find(keys, label) != keys.end();
  }
};

Extent read_shape(Words& words) {
  const double columns = Entry(words).value("mx");
  return checked_shape(columns, Entry(words).value("my"), words.origin());
}

/// The third line holds the number of times in a dtopo, and the western limit in a topography.
bool is_dtopo(Words words) {
  read_shape(words);
  const Entry third(words);
  if (!third.label.empty()) return !third.label.starts_with('x');
  throw InputError(third.origin,
                   "label this line of GeoClaw's header: xlower in a topography, or mt in a dtopo");
}

std::vector<RasterFrame> parse_dtopo_with_header(Words& words) {
  Lattice lattice{read_shape(words)};
  const Entry count(words);
  const double times = count.value("mt");
  if (times < 1 || times != std::floor(times))
    throw InputError(count.origin, "mt must be a whole number from 1");
  lattice.west = without_rounding(Entry(words).value("xlower"));
  lattice.south = without_rounding(Entry(words).value("ylower"));
  const double start = Entry(words).value("t0");
  lattice.lon_step = without_rounding(Entry(words).value("dx"));
  lattice.lat_step = without_rounding(Entry(words).value("dy"));
  const double interval = Entry(words).value("dt");
  std::vector<RasterFrame> frames;
  while (static_cast<double>(frames.size()) < times) {
    const auto k = static_cast<double>(frames.size());
    const auto read = k + 1 < times ? read_frame : read_heights;
    frames.push_back(
        {start + k * interval, std::make_unique<TextRaster>(words.origin().source, lattice,
                                                            Raster::Order{.north_first = true},
                                                            read(words, lattice.nodes, blank))});
  }
  return frames;
}

/// Four columns are t, x, y and the uplift, unless a comment heads them as those of an XYZ file.
bool is_dtopo_of_points(std::string_view text, Words words) {
  const Entry first(words);
  if (first.numbers.size() != 4 || !first.label.empty()) return false;
  for (std::size_t line = 1; line < first.origin.line; ++line) {
    const std::string comment = lower_case(trimmed(take_first_line(text), "# \t"));
    const auto labels = split_words(comment, " \t,;");
    if (labels.size() < 4) continue;
    const std::string_view label = labels.front();
    if (label.starts_with("lon") || label.starts_with("lat") || label == "x" || label == "y")
      return false;
  }
  return true;
}

std::vector<RasterFrame> parse_dtopo_of_points(Words& words) {
  const auto next_time = [&] {
    const std::string_view word = words.peek();
    return require_real(word, "a time", words.origin());
  };
  std::vector<RasterFrame> frames;
  while (!words.peek().empty()) {
    const double time = next_time();
    const std::string name =
        fmt::format("{}, counting from line {}", words.origin().source, words.origin().line);
    std::string points;
    while (!words.peek().empty() && next_time() == time) {
      words.take();
      points.append(words.take_line()).push_back('\n');
    }
    frames.push_back({time, parse_xyz(points, name, Coordinates::geographic)});
  }
  return frames;
}

}  // namespace

bool has_geoclaw_header(Words words) {
  constexpr std::array labels{"", "ncols", "mx", "nx"};
  const Entry first(words);
  return first.numbers.size() == 1 && std::ranges::find(labels, first.label) != labels.end() &&
         Entry(words).numbers.size() == 1;
}

std::unique_ptr<Raster> parse_topo(Words& words) {
  const std::string name = words.origin().source;
  if (is_dtopo(words))
    throw InputError({name},
                     "is GeoClaw's dtopo, which holds a motion of the ground and no relief");
  const Extent nodes = read_shape(words);
  const Entry west(words);
  const Entry south(words);
  const Entry steps(words);
  const bool has_two_steps = steps.numbers.size() == 2;
  const double lon_step =
      without_rounding(has_two_steps ? steps.numbers[0] : steps.value("cellsize"));
  const double lat_step = without_rounding(steps.numbers.back());
  const auto first = [](const Entry& entry, std::string_view key, double step) {
    return without_rounding(entry.value(key) + (entry.label.ends_with("corner") ? step / 2 : 0));
  };
  const Lattice lattice{nodes, first(west, "xlower", lon_step), first(south, "ylower", lat_step),
                        lon_step, lat_step};
  const float missing = height_or_blank(Entry(words).value("nodata_value"));
  return std::make_unique<TextRaster>(name, lattice, Raster::Order{.north_first = true},
                                      read_heights(words, nodes, missing));
}

std::vector<RasterFrame> parse_dtopo(std::string_view text, const std::string& name) {
  std::string copy;
  text = plain_text(text, copy);
  Words words(text, name);
  if (has_geoclaw_header(words) && is_dtopo(words)) return parse_dtopo_with_header(words);
  if (is_dtopo_of_points(text, words)) return parse_dtopo_of_points(words);
  return {};
}

}  // namespace miniapp::io

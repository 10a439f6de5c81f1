#pragma once

// What the text formats share. They are parsed whole.

#include <map>
#include <optional>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/formats.hpp"

namespace miniapp::io {

/// Heights in the file's order.
struct TextHeights {
  void add(std::string_view word, const Origin& origin) {
    const std::optional<double> parsed = parse_real(word);
    const double value = parsed ? *parsed : require_real(word, "a height", origin);
    const bool is_new_line = nan_lines.empty() || nan_lines.rbegin()->second != origin.line;
    if (!std::isfinite(value) && is_new_line) nan_lines[std::ssize(values)] = origin.line;
    const float height = height_or_blank(value * metres_upward);
    const bool is_missing = height == missing || (std::isnan(height) && std::isnan(missing));
    values.push_back(is_missing ? blank : height);
  }

  /// It has single precision, since a header may print it with other digits than the values.
  float missing = blank;
  double metres_upward = 1;
  std::vector<float> values;
  /// The key is the position of a line's first value that is not finite.
  std::map<Index, std::size_t> nan_lines;
};

class TextRaster : public Raster {
public:
  TextRaster(const std::string& name, const Lattice& lattice, const Order& order,
             TextHeights heights)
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

  TextHeights heights_;
};

}  // namespace miniapp::io

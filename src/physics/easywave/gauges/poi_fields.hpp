#pragma once

// Splits the line of a point of interest, whichever separator and order of columns it has.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miniapp::easywave {

/// The name, and then the position or the index, and whatever follows.
using Fields = std::vector<std::string>;

/// Blanks separate the fields, as in easyWave, unless only a delimiter makes a point of the line.
Fields fields_of(std::string_view line);
bool has_position(const Fields& fields);

/// The columns under a heading that gives another order than name, longitude, latitude.
struct ColumnOrder {
  /// Nothing if the line is no such heading.
  static std::optional<ColumnOrder> under(std::string_view heading, std::string_view next_line);

  [[nodiscard]] Fields in_usual_order(std::string_view line) const;

  char delimiter;
  std::vector<std::size_t> columns;
};

}  // namespace miniapp::easywave

#pragma once

// Splits the line of a point of interest, whichever separator and order of columns it has.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miniapp::easywave {

/// A line's fields are the name, then the position or the node index, then any others.
using Fields = std::vector<std::string>;

/// Splits a line at blanks, as easyWave does. If that gives no valid point, it tries semicolons,
/// tabs and commas.
Fields fields_of(std::string_view line);
bool has_position(const Fields& fields);

/// Reorders the columns of a file whose heading gives another order than name, longitude, latitude.
struct ColumnOrder {
  /// Returns nothing if `heading` is no heading, or gives the usual order.
  static std::optional<ColumnOrder> under(std::string_view heading, std::string_view next_line);

  [[nodiscard]] Fields in_usual_order(std::string_view line) const;

  char delimiter;
  std::vector<std::size_t> columns;
};

}  // namespace miniapp::easywave

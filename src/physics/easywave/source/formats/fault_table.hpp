#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "easywave/source/fault.hpp"

namespace miniapp::easywave {

/// A table with a line of headings and a fault in each row, such as GeoClaw's CSV files and NOAA's
/// list of unit sources.
class FaultTable {
public:
  /// Tests whether the text has a line of headings with a strike and a dip.
  static bool is_one(std::string_view text);

  FaultTable(std::string_view text, const std::string& name);

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// Tests whether this is NOAA's list, whose rows are alternatives rather than one earthquake.
  [[nodiscard]] bool lists_unit_sources() const;

  /// Returns the row's name, or an empty text if it has none.
  [[nodiscard]] std::string name_of(std::size_t row) const;
  /// Returns the rows that have this name, which is in lower case.
  [[nodiscard]] std::vector<std::size_t> rows_named(const std::string& name) const;
  [[nodiscard]] bool has_names() const { return !rows_by_name_.empty(); }
  [[nodiscard]] bool has_column(std::string_view column) const { return find(column).has_value(); }
  [[nodiscard]] const Origin& origin_of(std::size_t row) const { return rows_[row].origin; }
  /// Returns a number in the reader's units, if the row has it. A column of no known meaning, such
  /// as a rate, goes by its heading in lower case, without underscores or a unit.
  [[nodiscard]] std::optional<double> number(std::size_t row, std::string_view column) const;
  /// A malformed row is refused only here and in `number`, so that the other rows stay usable.
  /// `refpos` is `source.refpos`, or empty for the reference point that the table itself implies.
  /// The slip is multiplied by `factor`.
  [[nodiscard]] Fault fault(std::size_t row, const std::string& refpos, bool adjust_top,
                            double factor = 1) const;

private:
  struct Column {
    std::string name;
    double scale;
  };
  struct Record {
    std::vector<std::string> cells;
    Origin origin;
  };

  void read_headings(const std::vector<std::string>& headings, const Origin& origin);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const;
  [[nodiscard]] std::string_view cell(std::size_t row, std::string_view column) const;

  std::vector<Column> columns_;
  std::vector<Record> rows_;
  std::multimap<std::string, std::size_t> rows_by_name_;
  char delimiter_ = ',';
};

}  // namespace miniapp::easywave

#pragma once

#include <cmath>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <miniapp/plugin.hpp>

#include "radiance/ranges.hpp"
#include "radiance/tables/short_number.hpp"

namespace miniapp::radiance {

/// The size limit for any one data file.
inline constexpr std::size_t data_file_limit = std::size_t{8} << 30;

/// Reads a text file that people may have typed or pasted, and makes its spaces and minus signs
/// plain.
std::string read_typed_rows(const std::filesystem::path& path);

constexpr bool is_comment_mark(char letter) {
  return std::string_view("#!%;/").find(letter) != std::string_view::npos;
}

/// Reads the rows of numbers in one of JURASSIC's text files, without copying any text. A line
/// that does not start with a number is a comment, unless it has the look of a damaged row.
class Rows {
public:
  Rows(std::string_view text, std::string file_name)
      : next_(text.data()), end_(text.data() + text.size()), origin_{std::move(file_name), 0} {}

  /// Moves to the next row; false at the end of the text.
  bool next() {
    if (origin_.line == 0 || end_ - next_ < 2 || next_[0] != '\n' || !is_digit(next_[1])) {
      return find_row();
    }
    row_ = ++next_;
    ++origin_.line;
    return true;
  }

  /// The row's next column, which may be nan or inf.
  double any_number(std::string_view name) {
    skip_blanks();
    double value = 0;
    const char* stop = read_short_number(next_, end_, value);
    if (stop == nullptr || !ends_word(stop)) return unusual_number(name);
    next_ = stop;
    return value;
  }

  double number(std::string_view name) {
    const double value = any_number(name);
    if (!std::isfinite(value)) refuse_column(fmt::format("{} must be finite, not {}", name, value));
    return value;
  }

  double number(const Range& range) {
    const double value = any_number(range.name);
    if (!range.holds(value)) refuse_column(outside(range, value));
    return value;
  }

  /// Refuses a further number, which means that the columns are not those expected. Words may
  /// follow.
  void require_end(std::string_view expected = {}) {
    if (next_ == end_ || *next_ != '\n') refuse_further_number(expected);
  }

  /// The text of the columns read so far.
  [[nodiscard]] std::string_view columns_read() const { return {row_, next_}; }
  /// Skips the next columns if their text is exactly this.
  bool skip(std::string_view columns) {
    if (columns.empty() || !std::string_view(next_, end_).starts_with(columns)) return false;
    if (!ends_word(next_ + columns.size())) return false;
    next_ += columns.size();
    return true;
  }

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(origin_, reason); }
  /// Names the column that was read last.
  [[noreturn]] void refuse_column(const std::string& reason) const;

private:
  static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  [[nodiscard]] bool ends_word(const char* place) const {
    return place == end_ || is_blank(*place) || is_line_end(*place);
  }
  void skip_blanks() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
  }

  bool find_row();
  void skip_line();
  [[nodiscard]] std::string_view word() const;
  [[nodiscard]] bool starts_row() const;
  void refuse_damaged_row(std::size_t usual_columns) const;
  void refuse_further_number(std::string_view expected);
  double unusual_number(std::string_view name);

  const char* row_ = nullptr;
  const char* next_;
  const char* end_;
  Origin origin_;
};

}  // namespace miniapp::radiance

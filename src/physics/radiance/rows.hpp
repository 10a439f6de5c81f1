#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "physics/radiance/short_number.hpp"

namespace miniapp::radiance {

/// The size limit for any one data file.
inline constexpr std::size_t data_file_limit = std::size_t{8} << 30;

/// Reads the rows of numbers in one of JURASSIC's text files, without copying any text. A line
/// that does not start with a number is a comment, and columns that nobody asks for are ignored.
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
    if (!std::isfinite(value)) refuse(fmt::format("{} must be finite, not {}", name, value));
    return value;
  }

  /// The text of the columns read so far.
  [[nodiscard]] std::string_view columns_read() const { return {row_, next_}; }
  /// Passes over the next columns if they are spelt just so.
  bool skip(std::string_view columns) {
    if (columns.empty() || !std::string_view(next_, end_).starts_with(columns)) return false;
    if (!ends_word(next_ + columns.size())) return false;
    next_ += columns.size();
    return true;
  }

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(origin_, reason); }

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
  double unusual_number(std::string_view name);

  const char* row_ = nullptr;
  const char* next_;
  const char* end_;
  Origin origin_;
};

}  // namespace miniapp::radiance

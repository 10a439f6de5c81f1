#include "radiance/tables/rows.hpp"

#include <algorithm>
#include <charconv>

#include <miniapp/text.hpp>

namespace miniapp::radiance {

std::string outside(const Range& range, double value) {
  if (!std::isfinite(value)) return fmt::format("{} must be finite, not {}", range.name, value);
  return fmt::format("{} must be from {} to {}{}, not {}", range.name, range.lowest, range.highest,
                     range.unit, value);
}

std::string read_typed_rows(const std::filesystem::path& path) {
  return plain_punctuation(read_text(path, data_file_limit));
}

void Rows::refuse_column(const std::string& reason) const {
  refuse(fmt::format("{} (column {})", reason, split_words(columns_read()).size()));
}

bool Rows::find_row() {
  const std::string_view last_row = origin_.line > 0 ? columns_read() : "";
  while (next_ != end_) {
    if (origin_.line > 0) skip_line();
    ++origin_.line;
    skip_blanks();
    row_ = next_;
    if (starts_row()) return true;
    if (!ends_word(next_) && !is_comment_mark(*next_)) {
      refuse_damaged_row(split_words(last_row).size());
    }
  }
  return false;
}

/// A line such as `NA 3 0 0` is a row whose first number is lost, and `Profile 2` is a title.
void Rows::refuse_damaged_row(std::size_t usual_columns) const {
  constexpr std::size_t too_many_for_a_title = 4;
  const std::string_view line(next_, std::find_if(next_, end_, is_line_end));
  const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
  const auto is_number = [](std::string_view word) { return parse_real(word).has_value(); };
  if ((words.size() >= too_many_for_a_title || words.size() == usual_columns) &&
      std::all_of(words.begin() + 1, words.end(), is_number)) {
    refuse(
        fmt::format("'{:.60}' stands where the row's first number should (column 1); a comment "
                    "starts with #",
                    words[0]));
  }
}

void Rows::refuse_further_number(std::string_view expected) {
  skip_blanks();
  if (ends_word(next_) || !parse_real(word())) return;
  const std::size_t columns = split_words(columns_read()).size();
  refuse(fmt::format("the row has a number in column {}, but should end after column {}{}",
                     columns + 1, columns, expected));
}

void Rows::skip_line() {
  while (next_ != end_ && !is_line_end(*next_)) ++next_;
  if (next_ != end_ && *next_ == '\r') ++next_;
  if (next_ != end_ && *next_ == '\n') ++next_;
}

std::string_view Rows::word() const {
  const char* stop = next_;
  while (!ends_word(stop)) ++stop;
  return {next_, stop};
}

/// A word such as 1,5 or "2" counts: to take it for a comment would lose the row in silence.
bool Rows::starts_row() const {
  if (ends_word(next_)) return false;
  if (is_digit(*next_)) return true;
  const std::string_view first = word();
  const std::size_t after_marks = first.find_first_not_of("+-.\"'\u2212\u00a0");
  if (after_marks <= 4 && is_digit(first[after_marks])) return true;
  return parse_real(first).has_value();
}

double Rows::unusual_number(std::string_view name) {
  double plain = 0;
  if (const auto [stop, error] = std::from_chars(next_, end_, plain);
      error == std::errc() && ends_word(stop)) {
    next_ = stop;
    return plain;
  }
  const std::string_view text = word();
  if (text.empty()) {
    refuse(fmt::format("the row is too short: it ends after {} column(s), before the {}",
                       split_words(columns_read()).size(), name));
  }
  next_ += text.size();
  if (const std::optional<double> value = parse_real(text)) return *value;
  const bool is_exported = text.find_first_of(",;|\"") != std::string_view::npos;
  refuse_column(fmt::format(
      "{} must be a finite number, not '{:.60}'{}", name, text,
      is_exported ? "; blanks or tabs part the columns, with no quotes and no decimal comma" : ""));
}

}  // namespace miniapp::radiance

#include "physics/radiance/rows.hpp"

#include <charconv>

#include "core/text.hpp"

namespace miniapp::radiance {

bool Rows::find_row() {
  while (next_ != end_) {
    if (origin_.line > 0) skip_line();
    ++origin_.line;
    skip_blanks();
    row_ = next_;
    if (starts_row()) return true;
  }
  return false;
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
  const std::optional<double> value = parse_real(text);
  return value ? *value : require_real(text, name, origin_);
}

}  // namespace miniapp::radiance

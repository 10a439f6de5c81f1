#pragma once

#include <miniapp/text.hpp>

namespace miniapp::easywave {

/// Programs generate long lists of faults and points, so these files may be as large as 64 MiB.
inline constexpr std::size_t list_file_limit = std::size_t{64} << 20;

struct Line {
  std::string_view typed;
  /// The line without surrounding blanks, and with ASCII in place of typographic punctuation.
  std::string text;
  Origin origin;
};

/// Leaves out comments, which start with ; or #, and lines of nothing but separators.
inline std::vector<Line> lines_with_content(std::string_view text, const std::string& name) {
  std::vector<Line> lines;
  for (Origin origin{name, 1}; !text.empty(); ++origin.line) {
    const std::string_view typed = take_first_line(text);
    const std::string plain(trimmed(plain_punctuation(typed), " \t\f\x1A"));
    if (trimmed(plain, " \t,\"").empty() || plain[0] == ';' || plain[0] == '#') continue;
    lines.push_back({typed, plain, origin});
  }
  return lines;
}

/// Splits at a delimiter or, for ' ', at blanks. Quotes protect what they enclose.
inline std::vector<std::string> cells_of(std::string_view line, char delimiter) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || (c != delimiter && (delimiter != ' ' || c != '\t'))) {
      cells.back() += c;
    } else if (delimiter != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Returns true for a number, even a malformed one such as 19,5 or 19.5N.
inline bool looks_like_number(std::string_view word) {
  const std::size_t first = word.find_first_not_of("+-.");
  return first != std::string_view::npos && word[first] >= '0' && word[first] <= '9';
}

}  // namespace miniapp::easywave

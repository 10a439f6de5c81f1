#pragma once

// Reads the text formats that have a header and then a stream of values.

#include <algorithm>

#include "miniapp/detail/io/raster/text_raster.hpp"

namespace miniapp::io {

/// Returns the text in plain punctuation. A grid may fill much of the memory, so `copy` is used
/// only if it has to be.
inline std::string_view plain_text(std::string_view text, std::string& copy) {
  text = without_byte_order_mark(text);
  if (std::ranges::none_of(text, [](unsigned char c) { return c >= 0x80; })) return text;
  return copy = plain_punctuation(text);
}

/// Hands out a text's words, and counts its lines. From # to the end of a line is a comment.
class Words {
public:
  Words(std::string_view text, const std::string& name) : rest_(text), origin_{name, 1} {}

  /// Empty at the end.
  std::string_view peek() {
    while (!rest_.empty() && (is_blank(rest_.front()) || rest_.front() == '#')) {
      if (rest_.front() == '#') {
        take_line();
        continue;
      }
      const bool ends_line =
          rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n"));
      rest_.remove_prefix(1);
      if (ends_line && !rest_.empty()) ++origin_.line;
    }
    return {rest_.begin(), std::find_if(rest_.begin(), rest_.end(), is_blank)};
  }

  std::string_view take() { return take_front(peek().size()); }
  std::string_view take_line() { return take_front(rest_.find_first_of("\r\n")); }
  double number(std::string_view what) {
    if (peek().empty()) throw InputError(origin_, fmt::format("is cut short before {}", what));
    return require_real(take(), what, origin_);
  }

  [[nodiscard]] const Origin& origin() const { return origin_; }

private:
  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  std::string_view take_front(std::size_t count) {
    const std::string_view front = rest_.substr(0, count);
    rest_.remove_prefix(front.size());
    return front;
  }

  std::string_view rest_;
  Origin origin_;
};

/// Reads the values of a grid, or of one of its frames if more are to follow.
inline TextHeights read_frame(Words& words, const Extent& nodes, float missing = blank) {
  TextHeights heights;
  heights.missing = missing;
  while (std::ssize(heights.values) < box_of(nodes).cells()) {
    const std::string_view word = words.take();
    if (word.empty()) {
      throw InputError(words.origin(), fmt::format("is cut short after {} of {} × {} values",
                                                   heights.values.size(), nodes.x, nodes.y));
    }
    heights.add(word, words.origin());
  }
  return heights;
}

/// Reads the values with which the text must end.
inline TextHeights read_heights(Words& words, const Extent& nodes, float missing = blank) {
  TextHeights heights = read_frame(words, nodes, missing);
  if (words.peek().empty()) return heights;
  throw InputError(words.origin(),
                   fmt::format("has more values than its header's {} × {}", nodes.x, nodes.y));
}

/// GeoClaw's headers put each number before its label.
bool has_geoclaw_header(Words words);
std::unique_ptr<Raster> parse_topo(Words& words);

}  // namespace miniapp::io

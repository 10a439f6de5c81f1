#pragma once

#include "core/text.hpp"

namespace miniapp::easywave {

/// For files of faults and of points, which programs write as well as people.
inline constexpr std::size_t list_file_limit = std::size_t{64} << 20;

struct Line {
  std::string_view text;
  std::vector<std::string_view> words;
  Origin origin;
};

/// Leaves out comments, which start at a ; or with a word that starts with #, and blank lines.
inline std::vector<Line> lines_with_words(std::string_view text, const std::string& name) {
  std::vector<Line> lines;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    std::vector<std::string_view> words = split_words(line.substr(0, line.find(';')));
    words.erase(std::find_if(words.begin(), words.end(), [](auto word) { return word[0] == '#'; }),
                words.end());
    if (!words.empty()) lines.push_back({line, std::move(words), {name, number}});
  }
  return lines;
}

}  // namespace miniapp::easywave

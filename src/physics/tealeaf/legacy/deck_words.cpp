#include "tealeaf/legacy/deck_words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <miniapp/text.hpp>

namespace miniapp::tealeaf {
namespace {

constexpr std::string_view deck_blanks = " \t\f=";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A comma is a blank, except between digits: there it is left for the number to be refused.
std::string without_comment(std::string_view line, std::string_view comment_signs) {
  std::string text = lower_case(line.substr(0, line.find_first_of(comment_signs)));
  for (std::size_t k = 0; k < text.size(); ++k) {
    const bool is_between_digits = k > 0 && is_digit(text[k - 1]) && is_digit(text[k + 1]);
    if (text[k] == ',' && !is_between_digits) text[k] = ' ';
  }
  return text;
}

std::vector<Word> all_words(std::string_view text, std::string_view comment_signs) {
  std::vector<Word> words;
  std::size_t number = 0;
  bool is_continued = false;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    bool starts_line = !std::exchange(is_continued, false);
    const std::string cleaned = without_comment(line, comment_signs);
    for (const std::string_view word : split_words(cleaned, deck_blanks)) {
      is_continued = word == "\\";
      if (!is_continued)
        words.push_back({std::string(word), number, std::exchange(starts_line, false)});
    }
  }
  return words;
}

std::vector<Word> words_after_semicolons(std::string_view text) {
  std::vector<Word> words;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string cleaned = without_comment(line, "!#");
    const std::size_t semicolon = cleaned.find(';');
    if (semicolon == std::string::npos || cleaned.find_first_not_of(deck_blanks) == semicolon)
      continue;
    const auto after = split_words(std::string_view(cleaned).substr(semicolon + 1), deck_blanks);
    if (!after.empty()) words.push_back({std::string(after.front()), number, false});
  }
  return words;
}

bool is_3d_word(const Word& word) {
  constexpr auto names = std::to_array<std::string_view>({"z_cells", "zmin", "zmax", "cuboid"});
  return std::ranges::find(names, word.text) != names.end();
}

DeckWords words_of_block(std::string_view text, bool is_3d) {
  DeckWords deck{.is_3d = is_3d, .after_semicolons = words_after_semicolons(text)};
  bool is_inside = false;
  for (Word& word : all_words(text, "!;")) {
    if (word.text == "*tea" && word.starts_line) {
      is_inside = !(is_3d && deck.has_block);
      deck.has_block = true;
    } else if (word.text == "*endtea") {
      is_inside = false;
    } else if (is_inside) {
      deck.words.push_back(std::move(word));
    } else if (word.starts_line) {
      deck.outside.push_back(std::move(word));
    }
  }
  if (!deck.has_block) {
    deck.words = all_words(text, "!;#");
    deck.outside.clear();
  }
  return deck;
}

}  // namespace

DeckWords split_deck(std::string_view typed) {
  const std::string text = plain_punctuation(typed);
  DeckWords deck = words_of_block(text, false);
  if (std::ranges::any_of(deck.words, is_3d_word)) return words_of_block(text, true);
  return deck;
}

}  // namespace miniapp::tealeaf

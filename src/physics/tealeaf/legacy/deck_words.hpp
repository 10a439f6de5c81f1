#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miniapp::tealeaf {

struct Word {
  std::string text;  ///< In lower case.
  std::size_t line;
  /// False after the first word of a line, and on a line that `\` has continued.
  bool starts_line;
};

struct DeckWords {
  std::vector<Word> words{};
  bool has_block = false;
  /// Whether it has a word that only TeaLeaf3D knows.
  bool is_3d = false;
  /// These words may be settings that go unread: the first of each line outside the block, and the
  /// first after a `;` that follows other words.
  std::vector<Word> outside{};
  std::vector<Word> after_semicolons{};
};

/// The words between `*tea` and `*endtea`, without comments. A deck that has no `*tea` is
/// UoB-HPC's: all of it counts, and `#` starts a comment too. In a 3-D deck, a second `*tea` ends
/// the block as well.
DeckWords split_deck(std::string_view typed);

}  // namespace miniapp::tealeaf

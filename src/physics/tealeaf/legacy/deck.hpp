#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

/// A tea.in, as the keys of a case.
struct Deck {
  Setting keys;
  std::vector<std::string> warnings;
  /// Whether it is written for UoB-HPC's TeaLeaf, which has its own spellings and defaults.
  bool is_uob = false;
  bool is_3d = false;
};

Deck parse_deck(std::string_view text, const std::string& source);

/// Sets the check of a UoB-HPC deck from the text of a tea.problems, if that lists its mesh and
/// its number of steps. The source is empty if there is no such file.
void look_up_problem(Deck& deck, std::string_view problems, const std::string& source);

}  // namespace miniapp::tealeaf

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miniapp::tealeaf {

enum class Takes { nothing, real, integer, word };

struct Keyword {
  std::string_view name;
  Takes takes;
  /// The key of the case that it sets, which is empty if the keyword has no effect here.
  std::string_view key{};
  /// What it sets the key to, if it takes nothing.
  std::string_view value = "true";
  /// A keyword that does less than its name promises draws this warning.
  std::string_view warning{};
};

/// Looks a word up by TeaLeaf's spelling or UoB-HPC's. Returns null if it is unknown.
const Keyword* find_keyword(const std::string& word);
std::vector<std::string> keyword_names();

}  // namespace miniapp::tealeaf

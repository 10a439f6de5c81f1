#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miniapp::tealeaf {

enum class Takes { nothing, real, integer, word };

struct Keyword {
  std::string_view name;
  Takes takes;
  /// Empty for a keyword that has no effect here.
  std::string_view key{};
  /// What it sets the key to, if it takes nothing.
  std::string_view value = "true";
  /// For one that does less than its name promises.
  std::string_view warning{};
};

/// By its own name or UoB-HPC's. Null for an unknown word.
const Keyword* find_keyword(const std::string& word);
std::vector<std::string> keyword_names();

}  // namespace miniapp::tealeaf

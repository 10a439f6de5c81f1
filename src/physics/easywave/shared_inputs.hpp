#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>

#include "easywave/source/source_file.hpp"

namespace miniapp::easywave {

/// What the scenarios of a set have in common, so that it is read or computed only once.
struct SharedInputs {
  /// The table whose rows are the scenarios.
  std::optional<SourceFile> table;
  /// See `Inputs::same_for_all_sources`.
  std::map<std::string, std::any> kept;
};

}  // namespace miniapp::easywave

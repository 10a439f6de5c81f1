#pragma once

#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

/// What a plug-in adds under `results` in summary.json. The root's values are written.
struct Results {
  using Value = std::variant<Index, double, std::string, std::vector<double>>;
  using Record = std::vector<std::pair<std::string, Value>>;

  Record values{};
  std::map<std::string, std::vector<Record>> tables{};
  /// Why the built-in check failed, if it did: the files are written, and the status is 3.
  std::string failed_check{};
};

}  // namespace miniapp

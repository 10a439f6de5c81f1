#pragma once

#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::app {

/// What to do about an earlier run in the output folder.
enum class Start { fresh, resume, overwrite };

struct CommandLine {
  /// What is left without the `--` options: a case file, or an original program's arguments.
  std::vector<std::string> arguments;
  std::vector<std::string> assignments;
  std::optional<std::string> output;
  Start start = Start::fresh;
  std::optional<Index> enlarge;
  bool dry_run = false;
  std::optional<int> ranks;
  bool print_case = false;

  bool list = false;
  std::optional<std::string> describe;
  bool version = false;
  std::optional<std::string> help;  ///< The text, if it was asked for.

  [[nodiscard]] bool asks_for_a_run() const {
    return !(help || version || list || describe || print_case || dry_run);
  }
};

/// The arguments are those after the program's name.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

}  // namespace miniapp::app

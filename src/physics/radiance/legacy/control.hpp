#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

struct Translation {
  Setting keys;
  std::vector<std::string> warnings;
};

/// Turns a JURASSIC control file into the keys of a case. The `KEY VALUE` pairs of the command
/// line take precedence over it.
Translation translate_control(std::string_view text, const std::string& file_name,
                              std::span<const std::string> pairs, bool wants_jacobian);

}  // namespace miniapp::radiance

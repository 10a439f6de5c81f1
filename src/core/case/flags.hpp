#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/case/setting.hpp"

namespace miniapp {

/// An original program's flag, such as `-nx 512`, and the key that it sets.
struct Flag {
  /// A toggle takes no value, and sets its key to true.
  enum Kind { valued, toggle };

  std::string_view name;
  /// It is empty for a flag that has no meaning here. Any value of it must be a number.
  std::string_view key;
  Kind kind = valued;
};

/// Sets the keys that the arguments after the first stand for. An unknown flag is an InputError.
void apply_flags(std::span<const Flag> flags, const std::vector<std::string>& arguments,
                 Setting& keys);

}  // namespace miniapp

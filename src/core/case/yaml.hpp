#pragma once

#include <string>

#include "miniapp/detail/core/case/setting.hpp"

namespace miniapp {

/// The text of a YAML file. A repeated key is an InputError; `a.b: 1` means `a: {b: 1}`.
Setting parse_yaml(const std::string& text, const std::string& file_name);
/// A value from the command line, such as `0.5` or `[4, 2]`.
Setting parse_yaml_value(const std::string& text, const Origin& flag);

std::string to_yaml(const Setting& setting);

}  // namespace miniapp

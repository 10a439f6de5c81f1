#pragma once

#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Translates easyWave's command line into the keys of a case. The first argument is the program's
/// name.
Setting translate_flags(const std::vector<std::string>& arguments);

}  // namespace miniapp::easywave

#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// JURASSIC's programs `formod` and `kernel`.
std::vector<OriginalForm> original_forms();

}  // namespace miniapp::radiance

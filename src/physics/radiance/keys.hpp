#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {

/// Limits that keep a mistyped count from filling the memory.
inline constexpr int most_channels = 1'000'000;
inline constexpr int most_gases = 10'000;
inline constexpr int most_windows = 10'000;

Schema keys();

}  // namespace miniapp::radiance

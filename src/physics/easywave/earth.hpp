#pragma once

#include <numbers>

namespace miniapp::easywave {

/// easyWave's own value, a little above the mean radius.
inline constexpr double earth_radius = 6'384'000;
inline constexpr double gravity = 9.81;
inline constexpr double earth_rotation = 7.29e-5;

constexpr double radians(double degrees) { return degrees * (std::numbers::pi / 180); }
/// Along a meridian.
inline constexpr double metres_per_degree = earth_radius * radians(1);

}  // namespace miniapp::easywave

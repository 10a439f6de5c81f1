#pragma once

#include <numbers>

namespace miniapp::easywave {

/// The radius is easyWave's, in metres, and lies 0.2 % above the Earth's mean radius.
inline constexpr double earth_radius = 6'384'000;
/// Gravity is in m/s², and the Earth's angular velocity in rad/s.
inline constexpr double gravity = 9.81;
inline constexpr double earth_rotation = 7.29e-5;

constexpr double radians(double degrees) { return degrees * (std::numbers::pi / 180); }
/// The length of one degree of latitude.
inline constexpr double metres_per_degree = earth_radius * radians(1);

}  // namespace miniapp::easywave

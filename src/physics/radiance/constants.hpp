#pragma once

// Units throughout: km, degrees, hPa, K, cm⁻¹, molecules/cm² and W/(m² sr cm⁻¹).
// The values are JURASSIC's, so that results agree.

#include <numbers>

namespace miniapp::radiance {

inline constexpr double earth_radius = 6367.421;
inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// The two constants of Planck's law.
inline constexpr double planck_c1 = 1.19104259e-8;
inline constexpr double planck_c2 = 1.43877506;

inline constexpr double standard_pressure = 1013.25;
inline constexpr double boltzmann = 1.3806504e-23;
inline constexpr double avogadro = 6.02214199e23;
inline constexpr double gas_constant = 8.314472;

}  // namespace miniapp::radiance

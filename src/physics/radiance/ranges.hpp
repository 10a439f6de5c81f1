#pragma once

// What each physical input can be. The bounds are far outside any air of the Earth's, and are
// there to catch other units, columns out of place, and markers such as −999.

#include <string>
#include <string_view>

#include "radiance/constants.hpp"

namespace miniapp::radiance {

struct Range {
  std::string_view name;
  double lowest;
  double highest;
  std::string_view unit;  ///< As it follows the bounds in a message.

  [[nodiscard]] constexpr bool holds(double value) const {
    return value >= lowest && value <= highest;
  }
  [[nodiscard]] constexpr Range named(std::string_view other_name) const {
    return {other_name, lowest, highest, unit};
  }
};

namespace range {

inline constexpr Range level_altitude{"altitude", -20, 2000, " km"};
/// A view point may be the Sun, or the Earth's centre.
inline constexpr Range altitude{"altitude", -earth_radius, 1e9, " km"};
inline constexpr Range longitude{"longitude", -720, 720, " degrees"};
inline constexpr Range latitude{"latitude", -90, 90, " degrees"};
inline constexpr Range pressure{"pressure", 0, 5000, " hPa"};
inline constexpr Range temperature{"temperature", 50, 3000, " K"};
/// The noise of a retrieval leaves slightly negative amounts.
inline constexpr Range mixing_ratio{"mixing ratio", -0.01, 1, " (a fraction, not ppm or per cent)"};
inline constexpr Range extinction{"extinction", -0.1, 1e4, " per km"};

inline constexpr Range wavenumber{"wavenumber", 0, 1e5, " cm⁻¹"};
inline constexpr Range altitude_offset{"altitude offset", -100, 100, " km"};
inline constexpr Range table_temperature{"temperature", 1, 1e4, " K"};
/// The upper bound is that of single precision.
inline constexpr Range column_density{"column density", 0, 3.4e38, " molecules/cm²"};
/// A line-by-line model may overshoot by its rounding errors.
inline constexpr Range emissivity{"emissivity", -0.001, 1.001, ""};
inline constexpr Range continuum_strength{"strength", 0, 1e9, ""};
inline constexpr Range temperature_coefficient{"temperature coefficient", -1e4, 1e4, " K"};

}  // namespace range

/// Says what is wrong with a value that the range does not hold.
std::string outside(const Range& range, double value);

}  // namespace miniapp::radiance

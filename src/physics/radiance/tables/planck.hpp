#pragma once

#include <cmath>
#include <vector>

#include "radiance/constants.hpp"
#include "radiance/numerics.hpp"
#include "radiance/scene/weights.hpp"

namespace miniapp::radiance {

/// Tabulates Planck's function in temperature, averaged over a channel's filter with weights w:
///
///     B(T) = Σ w c₁ν³ / (exp(c₂ν / T) − 1)
struct SourceTable {
  static constexpr double coldest = 100;
  static constexpr double warmest = 400;
  static constexpr int steps_per_kelvin = 4;
  static constexpr int size = static_cast<int>(warmest - coldest) * steps_per_kelvin + 1;

  static SourceTable of(const std::vector<Weight>& filter) {
    SourceTable table{};
    for (const Weight& row : filter) {
      const double wavenumber = row.position;
      const double scale = row.weight * planck_c1 * wavenumber * wavenumber * wavenumber;
      if (scale == 0) continue;
      for (int k = 0; k < size; ++k) {
        const double temperature = coldest + static_cast<double>(k) / steps_per_kelvin;
        table.values[k] += scale / (exponential(planck_c2 * wavenumber / temperature) - 1);
      }
    }
    return table;
  }

  [[nodiscard]] constexpr double at(double temperature) const {
    const double place = (temperature - coldest) * steps_per_kelvin;
    const int k = static_cast<int>(place > 0 ? (place < size - 2 ? place : size - 2) : 0);
    return lerp(values[k], values[k + 1], place - k);
  }

  double values[size];
};

/// Inverts Planck's function at the channel's centre: T = c₂ν / ln(1 + c₁ν³ / I).
inline double brightness_temperature(double radiance, double wavenumber) {
  if (radiance == 0) return 0;
  return planck_c2 * wavenumber / std::log1p(planck_c1 * std::pow(wavenumber, 3) / radiance);
}

}  // namespace miniapp::radiance

#pragma once

#include <cmath>
#include <vector>

#include "radiance/constants.hpp"
#include "radiance/numerics.hpp"
#include "radiance/scene/weights.hpp"

namespace miniapp::radiance {

/// Planck's function, averaged over a channel's filter and tabulated in temperature.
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
    return blend(values[k], values[k + 1], place - k);
  }

  double values[size];
};

inline double brightness_temperature(double radiance, double wavenumber) {
  if (radiance == 0) return 0;
  return planck_c2 * wavenumber / std::log1p(planck_c1 * std::pow(wavenumber, 3) / radiance);
}

}  // namespace miniapp::radiance

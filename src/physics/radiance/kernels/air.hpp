#pragma once

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// p = p₀ exp(slope · (z − z₀)). It is linear instead if a level of the layer has no pressure.
KOKKOS_FORCEINLINE_FUNCTION double pressure_at(const Level& level, double altitude) {
  const double change = level.pressure_slope * (altitude - level.altitude);
  const double exponential_pressure = level.pressure * exponential(change);
  return level.is_exponential ? exponential_pressure : level.pressure + change;
}

KOKKOS_FORCEINLINE_FUNCTION double temperature_at(const Level& level, double altitude) {
  return level.temperature + level.temperature_slope * (altitude - level.altitude);
}

/// One ray's profile.
struct Air {
  KOKKOS_FORCEINLINE_FUNCTION Air(const Workspace& work, const LineOfSight& sight)
      : levels(work.levels + sight.first_level), count(sight.levels) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double bottom() const { return levels[0].altitude; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double top() const {
    return levels[count - 1].altitude;
  }

  /// Returns the lower level of the layer that holds an altitude. The end layers reach to infinity.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int level_under(double altitude) const {
    return cell_of(altitude, count, [&](int level) { return levels[level].altitude; });
  }
  /// Finds the same level by walking from one near by.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int level_under(double altitude, int level) const {
    while (altitude < levels[level].altitude && level > 0) --level;
    while (altitude >= levels[level + 1].altitude && level < count - 2) ++level;
    return level;
  }

  const Level* levels;
  int count;
};

}  // namespace miniapp::radiance

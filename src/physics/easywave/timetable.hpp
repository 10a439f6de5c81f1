#pragma once

#include <cmath>

#include <miniapp/plugin.hpp>

#include "easywave/keys.hpp"

namespace miniapp::easywave {

/// Converts between steps and simulated time. Step k has the time k·Δt: the fluxes start at zero,
/// so step 0 leaves the initial heights as they are and computes the first fluxes.
struct Timetable {
  Timetable(const Parameters& parameters, double step_seconds)
      : time_step(step_seconds),
        steps(static_cast<Index>(simulated_seconds(parameters) / time_step + rounding) + 1) {
    if (steps <= most_steps) return;
    parameters.refuse(duration_key(parameters),
                      fmt::format("takes more than {} steps", most_steps));
  }

  [[nodiscard]] double seconds(Index step) const { return static_cast<double>(step) * time_step; }
  /// Returns the duration in steps, rounded up, and at least 1.
  [[nodiscard]] Index steps_in(double duration) const {
    return std::max<Index>(std::llround(std::ceil(duration / time_step - rounding)), 1);
  }

  /// A duration within this fraction of a step from a whole number of steps counts as that number.
  static constexpr double rounding = 1e-6;
  /// The kernel counts steps in a 32-bit integer.
  static constexpr Index most_steps = 2'000'000'000;
  double time_step;
  Index steps;
};

}  // namespace miniapp::easywave

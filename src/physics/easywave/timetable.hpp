#pragma once

#include <cmath>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Step k is labelled k time steps. Step 0 only sets the water in motion.
struct Timetable {
  Timetable(const Parameters& parameters, double step_seconds)
      : time_step(step_seconds),
        steps(static_cast<Index>(60 * parameters.real("time.minutes") / time_step + rounding) + 1) {
    if (steps <= most_steps) return;
    parameters.refuse("time.minutes", fmt::format("takes more than {} steps", most_steps));
  }

  [[nodiscard]] double seconds(Index step) const { return static_cast<double>(step) * time_step; }
  /// The fewest steps that last so long.
  [[nodiscard]] Index steps_in(double duration) const {
    return std::max<Index>(std::llround(std::ceil(duration / time_step - rounding)), 1);
  }

  static constexpr double rounding = 1e-6;
  /// The kernel counts them in 32 bits.
  static constexpr Index most_steps = 2'000'000'000;
  double time_step;
  Index steps;
};

}  // namespace miniapp::easywave

#pragma once

#include <cmath>

#include "core/parameters.hpp"

namespace miniapp::easywave {

/// Step k is labelled k time steps. Step 0 only sets the water in motion.
struct Timetable {
  Timetable(const Parameters& parameters, double step_seconds)
      : time_step(step_seconds),
        steps(static_cast<Index>(60 * parameters.real("time.minutes") / time_step + rounding) + 1) {
  }

  [[nodiscard]] double seconds(Index step) const { return static_cast<double>(step) * time_step; }
  /// The fewest steps that last so long.
  [[nodiscard]] Index steps_in(double duration) const {
    return std::max<Index>(std::llround(std::ceil(duration / time_step - rounding)), 1);
  }

  static constexpr double rounding = 1e-6;
  double time_step;
  Index steps;
};

}  // namespace miniapp::easywave

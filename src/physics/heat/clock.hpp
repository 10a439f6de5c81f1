#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <miniapp/plugin.hpp>

namespace miniapp::heat {

/// Steps end at multiples of their length, so that rounding errors do not add up.
struct Clock {
  struct Step {
    double length;
    double end;
  };

  /// Times that are closer than this share of a step count as the same.
  static constexpr double slack = 1e-6;

  [[nodiscard]] Step step_from(double time) const {
    if (is_steady) return {0, 0};
    const double whole_steps = std::floor(time / step + slack);
    const double next = (whole_steps + 1) * step;
    if (ends_exactly && end < next - slack * step) return {end - time, end};
    // Only a run that is resumed after a shortened step starts between two multiples.
    const bool is_whole = time / step - whole_steps < slack;
    return {is_whole ? step : next - time, ends_exactly && has_reached_end(next) ? end : next};
  }

  [[nodiscard]] bool has_reached_end(double time) const { return time >= end - slack * step; }
  [[nodiscard]] bool is_finished(Index steps, double time) const {
    return steps > 0 && (is_steady || steps >= max_steps || has_reached_end(time));
  }
  /// Whether a run would have finished before it got so far.
  [[nodiscard]] bool is_past_end(Index steps, double time) const {
    return is_finished(steps - 1, time - step) || (ends_exactly && time > end + slack * step);
  }
  /// Bounds the steps that are still to be made.
  [[nodiscard]] double steps_left(Index steps, double time) const {
    if (is_finished(steps, time)) return 0;
    if (is_steady) return 1;
    return std::min(static_cast<double>(max_steps - steps), std::ceil((end - time) / step) + 1);
  }

  bool is_steady = true;
  double step = 0;
  double end = std::numeric_limits<double>::infinity();
  bool ends_exactly = false;
  Index max_steps = std::numeric_limits<Index>::max();
};

}  // namespace miniapp::heat

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::app {

/// Finds the first step that reaches each multiple of an interval of simulated time. A plug-in does
/// not tell the length of its steps, so batches close in on the time by halves. They cannot pass
/// that step unless the steps grow to twice the longest so far.
class SnapshotTimes {
public:
  /// With an interval of 0, nothing is ever due.
  SnapshotTimes(double interval, Index step, double time)
      : interval_(interval), step_(step), time_(time) {}

  /// The steps that can safely be made in one batch.
  [[nodiscard]] Index safe_steps() const {
    if (interval_ == 0) return std::numeric_limits<Index>::max();
    if (longest_step_ == 0) return 1;
    const double left = (intervals_in(time_) + 1) * interval_ - time_;
    return static_cast<Index>(std::clamp(left / longest_step_ / 2, 1.0, 1e18));
  }

  /// Notes the end of a batch, and returns whether a snapshot is due there.
  bool reach(Index step, double time) {
    const bool is_due = interval_ > 0 && intervals_in(time) > intervals_in(time_);
    longest_step_ = std::max(longest_step_, (time - time_) / static_cast<double>(step - step_));
    step_ = step;
    time_ = time;
    return is_due;
  }

private:
  [[nodiscard]] double intervals_in(double time) const {
    // Steps that should add up to a multiple may fall short of it by their rounding errors.
    constexpr double slack = 1e-9;
    return std::floor(time / interval_ * (1 + slack));
  }

  double interval_;
  Index step_;
  double time_;
  double longest_step_ = 0;
};

}  // namespace miniapp::app

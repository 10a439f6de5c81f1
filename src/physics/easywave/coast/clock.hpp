#pragma once

#include <optional>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::coast {

/// Keeps the time and the step of the outermost grid. Time passes in ticks, which are the gauges'
/// intervals if there are any, and equal steps end exactly on each tick and on the run's end. The
/// step shortens as soon as the flow demands it, and slowly returns to its first length.
class Clock {
public:
  /// `longest` suits the initial flow. The case may ask for a shorter step.
  Clock(const Parameters& parameters, double longest);

  /// The present time is origin + first·step.
  [[nodiscard]] double origin() const { return state_[leg_start]; }
  [[nodiscard]] Index first() const { return count(leg_done); }
  [[nodiscard]] double step() const { return state_[length]; }
  [[nodiscard]] double time() const { return origin() + state_[leg_done] * step(); }
  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] bool finished() const { return origin() >= duration_; }
  /// Returns the shortest step so far, as whole ticks take it.
  [[nodiscard]] double shortest_step() const;

  /// Returns how many steps may be made before the next tick or check.
  [[nodiscard]] Index steps_ahead() const;
  void advance(Index steps);

  [[nodiscard]] bool is_check_due() const { return count(until_check) == 0; }
  /// Takes the longest step that suits the present flow, and adapts its own.
  void check(double longest);

  /// Returns the number of the gauges' sample that belongs to the present time, if one does.
  [[nodiscard]] std::optional<Index> sample_due() const;
  /// Return the samples up to the present time, and in the whole run. The first is at 0 s.
  [[nodiscard]] Index samples() const { return has_series_ ? count(ticks) + 1 : 0; }
  [[nodiscard]] Index most_samples() const;

  [[nodiscard]] Variable variable(bool is_root);
  void restore(const SavedState& saved);

private:
  /// A leg is a run of equal steps. It ends on a tick, or where the step changes.
  enum Entry {
    leg_start,
    leg_end,
    leg_steps,
    leg_done,
    length,
    allowed,
    least_allowed,
    calm_checks,
    calm_step,
    ticks,
    check_every,
    until_check,
    entries
  };

  [[nodiscard]] Index count(Entry entry) const { return static_cast<Index>(state_[entry]); }
  [[nodiscard]] double next_stop() const;
  bool try_to_lengthen(double longest);
  void begin_leg(double start);

  Parameters parameters_;
  double duration_;
  bool has_series_;
  double tick_;
  double first_allowed_ = 0;
  /// All that a checkpoint needs is in this one list.
  std::vector<double> state_;
};

}  // namespace miniapp::easywave::coast

#pragma once

#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::nests {

/// Chooses how many equal steps a nest makes in each of its parent's. The number follows the flow
/// up at once, and comes down only after a calm spell, so that the scheme cannot resonate with it.
class Pace {
public:
  /// `longest` is the step that suits the nest at the start. It is ∞ for a dry one.
  /// `cell` is the shortest side of its cells, in metres.
  Pace(int ratio, double cell, double longest);

  [[nodiscard]] bool is_check_due() const { return state_[until_check] <= 0; }
  /// Returns the most steps that the parent makes between two checks.
  [[nodiscard]] Index parent_steps_between_checks() const;
  /// Takes the longest step that suits the present flow, and the speed of the floods that approach.
  void check(double longest, double flood_speed);
  /// Returns that speed as of the last check.
  [[nodiscard]] double flood_speed() const { return state_[flood]; }

  [[nodiscard]] Index steps_in(double parent_step) const;
  /// Notes that the nest has made these steps in one of its parent's.
  void count(Index steps, double step);

  [[nodiscard]] double last_step() const { return state_[last]; }
  [[nodiscard]] double shortest_step() const { return state_[shortest]; }
  [[nodiscard]] Index steps() const { return static_cast<Index>(state_[made]); }

  [[nodiscard]] Variable variable(const std::string& prefix, bool is_root);
  void restore(const std::string& prefix, const SavedState& saved);

private:
  /// `least_limit` is the least of the flow's limits in the `spell` of steps up to now.
  enum Entry { allowed, last, shortest, made, until_check, spell, least_limit, flood, entries };

  int ratio_;
  double cell_;
  /// All that a checkpoint needs is in this one list.
  std::vector<double> state_;
};

}  // namespace miniapp::easywave::nests

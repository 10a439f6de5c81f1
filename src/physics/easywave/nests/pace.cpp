#include "easywave/nests/pace.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace miniapp::easywave::nests {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
/// A step may exceed the flow's limit by this factor, which leaves it stable, and is then cut to as
/// far below the limit.
constexpr double leeway = 1.1;
/// The part of a cell that the tip of an approaching flood may cross in a step.
constexpr double flood_courant = 0.7;
/// A check costs about one step.
constexpr double steps_between_checks = 24;
/// After so many steps, the step may rise to this part of their least limit.
constexpr double calm_steps = 512;
constexpr double calm_share = 0.8;

}  // namespace

Pace::Pace(int ratio, double cell, double longest) : ratio_(ratio), cell_(cell), state_(entries) {
  state_[allowed] = longest;
  state_[shortest] = state_[least_limit] = endless;
}

Index Pace::parent_steps_between_checks() const {
  return static_cast<Index>(std::ceil(steps_between_checks / ratio_));
}

void Pace::check(double longest, double flood_speed) {
  state_[flood] = flood_speed;
  if (flood_speed > 0) longest = std::min(longest, flood_courant * cell_ / flood_speed);
  const bool shortens = state_[allowed] > leeway * longest;
  state_[least_limit] = std::min(state_[least_limit], longest);
  if (shortens) state_[allowed] = longest / leeway;
  if (state_[spell] >= calm_steps) {
    state_[allowed] = std::max(state_[allowed], calm_share * state_[least_limit]);
    state_[least_limit] = longest;
    state_[spell] = 0;
  }
  const bool is_changing = shortens || state_[made] == 0;
  state_[until_check] = is_changing ? steps_between_checks / 4 : steps_between_checks;
}

Index Pace::steps_in(double parent_step) const {
  return static_cast<Index>(std::max(std::ceil(parent_step / state_[allowed]), 1.0));
}

void Pace::count(Index steps, double step) {
  const auto more = static_cast<double>(steps);
  state_[last] = step;
  state_[shortest] = std::min(state_[shortest], step);
  state_[made] += more;
  state_[spell] += more;
  // A flood that suits the parent's step can cross `ratio` times as many of the nest's cells in it.
  // So the checks come no later than they would with that many steps.
  state_[until_check] -= std::max<double>(more, ratio_);
}

Variable Pace::variable(const std::string& prefix, bool is_root) {
  return {prefix + "pace",
          "1",
          "The step and the schedule of checks",
          {Axis::counting("pace_entry", entries)},
          Slab::replicated(state_, is_root),
          Variable::checkpoint};
}

void Pace::restore(const std::string& prefix, const SavedState& saved) {
  state_ = saved.read_list<double>(prefix + "pace");
}

}  // namespace miniapp::easywave::nests

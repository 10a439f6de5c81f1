#include "easywave/coast/clock.hpp"

#include <algorithm>
#include <cmath>

#include "easywave/keys.hpp"
#include "easywave/timetable.hpp"

namespace miniapp::easywave::coast {
namespace {

/// A check costs about one step. Checks are frequent while the flow is speeding up.
constexpr double least_between_checks = 4;
constexpr double most_between_checks = 64;
/// The step may exceed the flow's limit by this factor, which leaves it stable, and is then cut to
/// as far below the limit.
constexpr double slack = 1.05;
/// A step that often goes up and down can make the scheme resonate. So it grows only after this
/// many checks, and only if all of them allowed it to grow by this factor.
constexpr double checks_before_growth = 16;
constexpr double least_growth = 1.25;
constexpr double rounding = Timetable::rounding;

double steps_in(double span, double longest) {
  return std::max(std::ceil(span / longest - rounding), 1.0);
}

/// Without gauges, a tick is a whole number of the case's own steps, or else a minute.
double tick_of(const Parameters& parameters, bool has_series) {
  if (has_series) return parameters.real("pois.interval");
  return parameters.has("time.step") ? most_between_checks * parameters.real("time.step") : 60;
}

}  // namespace

Clock::Clock(const Parameters& parameters, double longest)
    : parameters_(parameters),
      duration_(simulated_seconds(parameters)),
      has_series_(parameters.has("pois.file") && parameters.real("pois.interval") > 0),
      tick_(tick_of(parameters, has_series_)),
      state_(entries) {
  state_[allowed] = std::min(longest, tick_);
  if (parameters.has("time.step")) {
    const double given = parameters.real("time.step");
    if (given <= slack * longest) {
      state_[allowed] = std::min(given, tick_);
    } else {
      log::warn(fmt::format("the flow allows steps of {:.3g} s, which replace time.step", longest));
    }
  }
  first_allowed_ = state_[least_allowed] = state_[allowed];
  state_[check_every] = least_between_checks;
  begin_leg(0);
}

double Clock::shortest_step() const { return tick_ / steps_in(tick_, state_[least_allowed]); }

Index Clock::steps_ahead() const {
  return std::min(count(leg_steps) - count(leg_done), count(until_check));
}

void Clock::advance(Index steps) {
  state_[leg_done] += static_cast<double>(steps);
  state_[until_check] -= static_cast<double>(steps);
  if (state_[leg_done] < state_[leg_steps]) return;
  if (state_[leg_end] / tick_ > state_[ticks] + 1 - rounding) ++state_[ticks];
  begin_leg(state_[leg_end]);
}

void Clock::check(double longest) {
  const bool shortens = step() > slack * longest;
  // The limit also binds the later legs, whose steps may be longer than this one's.
  if (state_[allowed] > slack * longest) state_[allowed] = longest / slack;
  state_[least_allowed] = std::min(state_[least_allowed], state_[allowed]);
  const bool lengthens = try_to_lengthen(longest);
  if (shortens || lengthens) {
    begin_leg(time());
    state_[check_every] = least_between_checks;
  }
  state_[until_check] = state_[check_every];
  state_[check_every] = std::min(2 * state_[check_every], most_between_checks);
}

bool Clock::try_to_lengthen(double longest) {
  if (state_[allowed] == first_allowed_ || longest < least_growth * state_[allowed]) {
    state_[calm_checks] = 0;
    return false;
  }
  state_[calm_step] =
      std::min(longest / slack, state_[calm_checks] > 0 ? state_[calm_step] : first_allowed_);
  if (++state_[calm_checks] < checks_before_growth) return false;
  state_[allowed] = state_[calm_step];
  state_[calm_checks] = 0;
  return true;
}

std::optional<Index> Clock::sample_due() const {
  const bool is_on_tick = first() == 0 && std::abs(origin() / tick_ - state_[ticks]) < rounding;
  return has_series_ && is_on_tick ? std::optional(count(ticks)) : std::nullopt;
}

Index Clock::most_samples() const {
  return has_series_ ? static_cast<Index>(duration_ / tick_ + rounding) + 1 : 0;
}

Variable Clock::variable(bool is_root) {
  return {"clock",
          "1",
          "The time, the step and the schedule of checks",
          {Axis::counting("clock_entry", entries)},
          Slab::replicated(state_, is_root),
          Variable::checkpoint};
}

void Clock::restore(const SavedState& saved) {
  state_ = saved.read_list<double>("clock");
  if (time() > duration_ + rounding * step()) {
    parameters_.refuse(duration_key(parameters_),
                       fmt::format("is less than the {:g} s already simulated", time()));
  }
  // The resumed run may end at another time.
  if (state_[leg_end] != next_stop() || first() == 0) begin_leg(time());
}

double Clock::next_stop() const {
  const double next_tick = (state_[ticks] + 1) * tick_;
  return next_tick > duration_ - rounding * tick_ ? duration_ : next_tick;
}

void Clock::begin_leg(double start) {
  state_[leg_start] = start;
  state_[leg_done] = 0;
  state_[leg_end] = next_stop();
  if (finished()) return;
  if ((duration_ - start) / state_[allowed] > static_cast<double>(Timetable::most_steps)) {
    parameters_.refuse(duration_key(parameters_),
                       fmt::format("takes more than {} steps of {:.3g} s", Timetable::most_steps,
                                   state_[allowed]));
  }
  state_[leg_steps] = steps_in(state_[leg_end] - start, state_[allowed]);
  state_[length] = (state_[leg_end] - start) / state_[leg_steps];
}

}  // namespace miniapp::easywave::coast

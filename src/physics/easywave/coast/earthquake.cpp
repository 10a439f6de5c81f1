#include "easywave/coast/earthquake.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace miniapp::easywave::coast {
namespace {

/// Each phase of a rupture takes a grid of memory, so the ground moves at most once a second.
/// Faults that would still have many phases move it less often: their uplift is smooth over
/// kilometres, which a wave does not cross in the longest of these intervals.
Timetable rupture_timetable(const Inputs& inputs, double flow_step) {
  constexpr double longest_interval = 8;
  constexpr std::size_t few_phases = 32;
  double interval = std::isinf(flow_step) ? 1 : std::max(flow_step, 1.0);
  // The case's own duration must not matter, since a resumed run may change it.
  const auto has_many_phases = [&] {
    Timetable endless(inputs.parameters(), interval);
    endless.steps = Timetable::most_steps;
    return Rupture(inputs.timings(), endless).phases().size() > few_phases;
  };
  while (!inputs.faults().empty() && 2 * interval <= longest_interval && has_many_phases()) {
    interval *= 2;
  }
  return {inputs.parameters(), interval};
}

}  // namespace

Earthquake::Earthquake(const Inputs& inputs, double flow_step)
    : timetable_(rupture_timetable(inputs, flow_step)),
      rupture_(inputs.timings(), timetable_),
      next_motion_(rupture_.next_motion(0)) {}

void Earthquake::install(const Source& source, GridSetup& setup, const Box& cells) const {
  setup.uplifts = source.uplifts(rupture_, setup.lattice, cells);
  // A fault's first step is a phase of its own, so this one is not needed again.
  if (const std::optional<Index> phase = rupture_.phase_at(0)) {
    setup.initial_uplifts.push_back(std::exchange(setup.uplifts.at(*phase), {}));
  }
}

std::optional<Index> Earthquake::take_motion(double time) {
  if (next_time() > time) return std::nullopt;
  return rupture_.phase_at(std::exchange(next_motion_, rupture_.next_motion(next_motion_)));
}

Index Earthquake::steps_ahead(double time, double step) const {
  constexpr auto most = static_cast<double>(Timetable::most_steps);
  return static_cast<Index>(std::clamp(std::ceil((next_time() - time) / step), 1.0, most));
}

void Earthquake::skip_to(double time) {
  while (next_time() <= time) next_motion_ = rupture_.next_motion(next_motion_);
}

double Earthquake::next_time() const {
  if (next_motion_ >= timetable_.steps) return std::numeric_limits<double>::infinity();
  return timetable_.seconds(next_motion_) - Timetable::rounding * timetable_.time_step;
}

}  // namespace miniapp::easywave::coast

#include "easywave/coast/earthquake.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace miniapp::easywave::coast {
namespace {

/// Each phase of a rupture takes a grid of memory, and no fault model resolves shorter times.
constexpr double least_interval = 1;

}  // namespace

Earthquake::Earthquake(const Inputs& inputs, double flow_step)
    : timetable_(inputs.parameters(),
                 std::isinf(flow_step) ? least_interval : std::max(flow_step, least_interval)),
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

#pragma once

#include <optional>

#include "easywave/balance/groundwork.hpp"
#include "easywave/coast/case/setup.hpp"
#include "easywave/source/rupture.hpp"

namespace miniapp::easywave::coast {

/// Says when the ground moves. The rupture has a timetable of its own, since the flow's step can
/// change.
class Earthquake {
public:
  /// `flow_step` is the step that suits the sea at rest.
  Earthquake(const Inputs& inputs, double flow_step);

  /// Gives a grid its uplifts on this rank's cells, of which that at 0 s joins the initial state.
  void install(const Source& source, GridSetup& setup, const Box& cells) const;

  /// Returns the phase of the next motion that is due by this time, if any is, and counts it as
  /// made.
  [[nodiscard]] std::optional<Index> take_motion(double time);
  /// Returns how many steps lead from this time to the next motion.
  [[nodiscard]] Index steps_ahead(double time, double step) const;
  /// Counts the motions up to this time as made.
  void skip_to(double time);

  [[nodiscard]] Index phases() const { return std::ssize(rupture_.phases()); }

private:
  [[nodiscard]] double next_time() const;

  Timetable timetable_;
  Rupture rupture_;
  Index next_motion_;
};

}  // namespace miniapp::easywave::coast

#pragma once

// The timing of a kinematic rupture. Each fault slips at a constant rate, so the steps fall into a
// few phases, within each of which every step adds the same uplift.

#include <optional>
#include <vector>

#include "easywave/source/fault.hpp"
#include "easywave/timetable.hpp"

namespace miniapp::easywave {

class Rupture {
public:
  /// A phase covers the steps in [first, end).
  struct Phase {
    Index first;
    Index end;
  };

  /// The phases in which one fault slips, and the part of its slip that each step of them takes.
  struct Slip {
    [[nodiscard]] constexpr double share(Index phase) const {
      return phase == first ? in_first : (phase == last ? in_last : between);
    }
    bool operator==(const Slip&) const = default;

    Index first = 0;
    Index last = 0;
    double in_first = 1;
    double between = 0;
    double in_last = 0;
  };

  /// There is a timing for each fault, or for each frame of an uplift grid.
  Rupture(const std::vector<Timing>& timings, const Timetable& timetable);

  /// Returns the phases that start within the run. A Slip may refer to later ones too.
  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  /// Returns one Slip for each timing.
  [[nodiscard]] const std::vector<Slip>& slips() const { return slips_; }
  /// Tests whether all faults slip at the same times.
  [[nodiscard]] bool is_uniform() const;

  /// Returns the phase that moves the floor just before this step, if any does.
  [[nodiscard]] std::optional<Index> phase_at(Index step) const;
  /// Returns the next step that is preceded by a motion of the floor.
  [[nodiscard]] Index next_motion(Index step) const;
  /// Returns a node's total uplift before this step, given its uplift per step in each phase.
  [[nodiscard]] double uplift_until(Index step, const std::vector<float>& by_phase) const;

private:
  [[nodiscard]] std::vector<Phase>::const_iterator first_ending_after(Index step) const;

  std::vector<Phase> phases_;
  std::vector<Slip> slips_;
};

}  // namespace miniapp::easywave

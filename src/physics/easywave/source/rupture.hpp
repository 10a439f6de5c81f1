#pragma once

// When the sea floor moves. Faults slip at even rates, so the steps fall into a few phases, within
// each of which every step gets the same uplift.

#include <optional>
#include <vector>

#include "easywave/source/fault.hpp"
#include "easywave/timetable.hpp"

namespace miniapp::easywave {

class Rupture {
public:
  /// The steps from `first` to before `end`.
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

  /// Without faults, the source is a grid, which moves all at once before step 0.
  Rupture(const std::vector<Fault>& faults, const Timetable& timetable);

  /// Those that start within the run. A slip may name later ones too.
  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  /// For each fault.
  [[nodiscard]] const std::vector<Slip>& slips() const { return slips_; }
  /// Whether all faults slip together.
  [[nodiscard]] bool is_uniform() const;

  /// The phase that moves the floor before this step.
  [[nodiscard]] std::optional<Index> phase_at(Index step) const;
  /// The first step after this one before which the floor moves.
  [[nodiscard]] Index next_motion(Index step) const;
  /// How far a node has moved before this step, if each step of a phase moves it by so much.
  [[nodiscard]] double uplift_until(Index step, const std::vector<float>& by_phase) const;

private:
  [[nodiscard]] std::vector<Phase>::const_iterator first_ending_after(Index step) const;

  std::vector<Phase> phases_;
  std::vector<Slip> slips_;
};

}  // namespace miniapp::easywave

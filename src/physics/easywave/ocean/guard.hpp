#pragma once

// Stops a run whose waves gain energy. The scheme conserves it and open edges remove it, so once
// the sea floor has come to rest, any gain is an instability.

#include <miniapp/plugin.hpp>

#include "easywave/ocean/ocean.hpp"
#include "easywave/relief/bathymetry.hpp"
#include "easywave/source/rupture.hpp"

namespace miniapp::easywave {

class EnergyGuard {
public:
  /// `uplifts` has one step of each phase, on this rank's nodes. Collective.
  EnergyGuard(const Bathymetry& bathymetry, Decomposition mesh, const Rupture& rupture,
              const std::vector<Patch>& uplifts);

  /// When `done` steps have been made: how many will have been at the next check.
  [[nodiscard]] Index next_check(Index done) const { return round_up(done + 1, interval_); }
  /// The floor has moved, so the energy may rightly have risen.
  void allow_rise() { lowest_[0] = supplied_; }
  /// Returns the part of the source's energy that is left, or throws a RunError that names the
  /// place and the cause. Collective; it waits for the device.
  double check(Ocean& ocean, Index done, double seconds);

  /// For a checkpoint, so that growth is also seen across many short jobs.
  [[nodiscard]] Variable variable();
  void restore(const SavedState& saved);

private:
  io::Lattice grid_;
  Decomposition mesh_;
  /// A bound on the energy that the source gives the sea.
  double supplied_;
  Index easywave_steps_;
  Index interval_;
  /// One value: the least energy since the floor last moved.
  std::vector<double> lowest_;
};

}  // namespace miniapp::easywave

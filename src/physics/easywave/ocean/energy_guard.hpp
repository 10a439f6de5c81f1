#pragma once

// Stops a run whose waves gain energy. The scheme conserves energy and open boundaries remove it,
// so once the sea floor has come to rest, any gain is an instability.

#include <miniapp/plugin.hpp>

#include "easywave/ocean/ocean.hpp"
#include "easywave/relief/bathymetry.hpp"
#include "easywave/source/rupture.hpp"

namespace miniapp::easywave {

class EnergyGuard {
public:
  /// `uplifts` holds one step's uplift for each phase, on this rank's nodes. Collective.
  EnergyGuard(const Bathymetry& bathymetry, Decomposition mesh, const Rupture& rupture,
              const std::vector<Patch>& uplifts);

  [[nodiscard]] bool is_due(Index done) const { return done > 0 && done % interval_ == 0; }
  /// Returns the first step count after `done` at which a check is due.
  [[nodiscard]] Index next_check(Index done) const { return round_up(done + 1, interval_); }
  /// Resets the reference energy after the floor has moved, since that may rightly raise the
  /// energy.
  void allow_rise() { lowest_[0] = supplied_; }
  /// Returns the part of the source's energy that is left, or throws a RunError that names the
  /// place and the cause. Collective; it waits for the device.
  double check(Ocean& ocean, Index done, double seconds);

  /// Checkpoints keep the reference energy, so that growth is also seen across many short jobs.
  [[nodiscard]] Variable variable();
  void restore(const SavedState& saved);

private:
  io::Lattice grid_;
  Decomposition mesh_;
  /// An upper bound on the energy that the source gives the sea.
  double supplied_;
  Index easywave_steps_;
  Index interval_;
  /// The reference energy is the least since the floor last moved. A checkpoint needs it as a list.
  std::vector<double> lowest_;
};

}  // namespace miniapp::easywave

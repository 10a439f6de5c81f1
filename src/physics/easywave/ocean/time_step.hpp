#pragma once

// Chooses the time step, and checks that the scheme is stable with it.

#include <limits>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// Accumulates the limits on the time step, in seconds, over parts of the grid.
class StepLimits {
public:
  StepLimits(Parameters parameters, const io::Lattice& lattice);

  /// Takes these nodes into account. The patch holds their neighbours too.
  void include(const Patch& depth, const Box& nodes);
  /// Takes the other ranks' nodes into account. Collective.
  void reduce(const Communicator& comm);

  /// Returns the stability limit 2/(ω + f), for the greatest frequency ω and Coriolis parameter f.
  [[nodiscard]] double stable() const;
  /// Returns `time.step`, or else the longest of 15, 10, 5, 2, 1, 0.5 … 0.001 s that is within both
  /// limits. It falls back on the shortest without checking it.
  [[nodiscard]] double wanted() const;
  /// Returns the same step, or throws an InputError if it is beyond the limits.
  [[nodiscard]] double checked() const;

private:
  Parameters parameters_;
  io::Lattice lattice_;
  /// The CFL limit, min(Δx, Δy)/√(gD), times easyWave's Courant number of 0.8.
  double cfl_ = std::numeric_limits<double>::infinity();
  /// Gershgorin's bound on the angular frequency of any gravity wave.
  double frequency_ = 0;
};

}  // namespace miniapp::easywave

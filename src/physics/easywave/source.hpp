#pragma once

#include <vector>

#include "core/decomposition.hpp"
#include "physics/easywave/bathymetry.hpp"
#include "physics/easywave/fault.hpp"

namespace miniapp::easywave {

/// The faults of a case; none if its source is a grid. Collective.
std::vector<Fault> read_faults(const Parameters& parameters, const Communicator& comm);

/// How the sea floor moves. It is worked out on a lattice of its own, which every rank holds.
class Source {
public:
  /// Refuses a source that leaves the sea at rest. Collective, as is `uplift_between`.
  Source(const Parameters& parameters, const Bathymetry& bathymetry, const Decomposition& mesh);

  /// The largest motion, up or down, land included.
  [[nodiscard]] double greatest() const { return greatest_; }
  /// The first step after `step` before which the floor may have moved again.
  [[nodiscard]] Index next_motion(Index step, double time_step) const;
  /// The motion after one time and up to another, on those of this rank's nodes that it reaches.
  [[nodiscard]] Patch uplift_between(double after, double until) const;

private:
  void read_grid(const Parameters& parameters);
  void evaluate_faults();
  void round_into_hump();
  void cut_off(const Parameters& parameters);
  void require_effect(const Parameters& parameters, const Bathymetry& bathymetry) const;
  [[nodiscard]] Patch interpolate(const std::vector<double>& values, double scale) const;

  Communicator comm_;
  io::Lattice grid_;
  Box owned_;
  std::vector<Fault> faults_;
  io::Lattice lattice_;
  /// When all has slipped.
  std::vector<double> total_;
  double greatest_ = 0;
};

}  // namespace miniapp::easywave

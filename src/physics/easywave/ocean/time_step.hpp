#pragma once

// The steps at which the scheme is stable, and the rule that the open edges can follow.

#include <limits>

#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>

#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// The longest steps, in seconds.
class StepLimits {
public:
  StepLimits(Parameters parameters, const io::Lattice& lattice);

  /// Takes these nodes into account. The patch holds their neighbours too.
  void include(const Patch& depth, const Box& nodes);
  /// Takes the other ranks' nodes into account. Collective.
  void join(const Communicator& comm);

  /// No wave can grow at a shorter step.
  [[nodiscard]] double stable() const;
  /// The step that the case gives, or else easyWave's choice; 1 s if none of its steps will do.
  [[nodiscard]] double wanted() const;
  /// The same, or an InputError if it is not stable.
  [[nodiscard]] double checked() const;

private:
  Parameters parameters_;
  io::Lattice lattice_;
  /// easyWave's CFL limit: the fastest wave crosses 0.8 of a cell.
  double cfl_ = std::numeric_limits<double>::infinity();
  /// Gershgorin's bound on the angular frequency of any gravity wave.
  double frequency_ = 0;
};

/// For how long the open edges follow easyWave's rule, before they change to Flather's.
struct EdgeRules {
  /// Collective.
  static EdgeRules choose(const Parameters& parameters, const Patch& depth,
                          const io::Lattice& lattice, double time_step, const Decomposition& mesh);

  Index easywave_steps = 0;
  /// The case insists on easyWave's rule although it may grow within a few steps.
  bool is_risky = false;
};

}  // namespace miniapp::easywave

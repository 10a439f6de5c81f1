#pragma once

// The state of the sea on the device, and its steps.

#include <memory>
#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/ocean/coefficients.hpp"
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

/// A node whose height is sampled, in local indices.
struct Gauge {
  int i;
  int j;
  float gain;
};

struct OceanSetup {
  Patch depth;
  std::vector<Row> rows;
  bool rotates = false;
  float time_step = 0;
  float least_height = 0;
  float arrival_height = 0;
  /// The open edges follow easyWave's rule in so many steps, and Flather's after them.
  Index easywave_steps = 0;
  /// What `lift` can add to the sea, on owned nodes.
  std::vector<Patch> uplifts{};
  /// In rising rows.
  std::vector<Gauge> gauges;
  Index steps_between_samples = 1;
  Index samples = 0;
  int sweep_depth = 0;
  bool skips_still = true;
};

class Ocean {
public:
  enum class Quantity { depth, height, east_flux, north_flux, peak, arrival };

  /// Two buffers each for the height and the fluxes, one for the others, and the Coriolis weights.
  static double bytes_per_node(bool rotates) { return (rotates ? 10 : 9) * sizeof(float); }
  static int halo(bool rotates, int sweep_depth);
  /// The steps between two looks for motion.
  static Index stride(bool rotates, int sweep_depth);
  static std::unique_ptr<Ocean> create(OceanSetup setup, const Decomposition& mesh);

  virtual ~Ocean() = default;

  /// Raises the sea by one of the set-up's uplifts. Every rank calls it.
  virtual void lift(Index uplift) = 0;
  /// Makes the steps numbered from `first`, and samples the gauges before those that are due.
  /// Collective. It does not wait for the device.
  virtual void advance(Index first, Index count) = 0;

  /// Owned nodes, by global indices. They may be written only before the first step.
  [[nodiscard]] virtual Slab slab(Quantity quantity, const Box& nodes) const = 0;
  /// The samples from `first` to before `end`, in a row each, with a column for each gauge. They
  /// too may be written.
  [[nodiscard]] virtual Slab series(Index first, Index end) const = 0;
  /// The node updates that this rank could not skip, in the steps before `end`.
  [[nodiscard]] virtual double updates(Index end) const = 0;

  /// Over all ranks, so these are collective.
  [[nodiscard]] virtual double energy() = 0;
  /// The node that holds the most energy.
  [[nodiscard]] virtual Box most_energetic_node() = 0;
  [[nodiscard]] virtual double highest_crest() const = 0;
  /// The least box of the nodes that have an arrival, or whose height or crest exceeds `least`.
  [[nodiscard]] virtual Box disturbed(float least) const = 0;

  /// A copy of those of the nodes that this rank owns.
  [[nodiscard]] virtual Patch fetch(Quantity quantity, const Box& nodes) const = 0;
};

}  // namespace miniapp::easywave

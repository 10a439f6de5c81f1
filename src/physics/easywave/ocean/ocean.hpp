#pragma once

// Holds the state of the sea on the device, and advances it in time.

#include <memory>
#include <vector>

#include <miniapp/balance.hpp>
#include <miniapp/plugin.hpp>
#include <miniapp/series.hpp>

#include "easywave/ocean/coefficients.hpp"
#include "easywave/relief/patch.hpp"

namespace miniapp::easywave {

namespace nests {
struct Sea;
}

struct OceanSetup {
  Patch depth;
  std::vector<RowCoefficients> rows;
  bool rotates = false;
  float time_step = 0;
  float zero_threshold = 0;
  float arrival_threshold = 0;
  /// The open boundaries follow easyWave's condition for this many steps, and then Flather's.
  Index easywave_steps = 0;
  /// The uplifts that `add_uplift` can add to the sea, on owned nodes.
  std::vector<Patch> uplifts{};
  /// The ocean samples its heights into this series, which must outlive it. It may be null.
  const TimeSeries<float>* series = nullptr;
  int sweep_depth = 0;
  bool skips_still = true;
};

class Ocean {
public:
  enum class Quantity { depth, height, east_flux, north_flux, peak, arrival };

  /// The height and the fluxes are double-buffered (6 floats). Depth, maximum and arrival time take
  /// one float each, and so does the Coriolis weight.
  static double bytes_per_node(bool rotates) { return (rotates ? 10 : 9) * sizeof(float); }
  static int halo(bool rotates, int sweep_depth);
  /// Returns the steps between two updates of the active blocks: the most whole temporal blocks in
  /// which the stencil cannot cross a block of nodes.
  static Index stride(bool rotates, int sweep_depth);
  static std::unique_ptr<Ocean> create(OceanSetup setup, const Decomposition& mesh);

  virtual ~Ocean() = default;

  /// Raises the sea by one of the set-up's uplifts. Every rank calls it.
  virtual void add_uplift(Index uplift) = 0;
  /// Makes the steps numbered from `first`, and samples the gauges before those that are due.
  /// Collective. It does not wait for the device.
  virtual void advance(Index first, Index count) = 0;

  /// Exposes owned nodes, by global indices. They may be written only before the first step.
  [[nodiscard]] virtual Slab slab(Quantity quantity, const Box& nodes) const = 0;
  /// Exposes the present flow to the nests.
  [[nodiscard]] virtual nests::Sea sea() const = 0;
  /// Returns the node updates that this rank could not skip, in the steps before `end`.
  [[nodiscard]] virtual double updates(Index end) const = 0;
  /// Returns this rank's active nodes, and those that the wave has yet to reach.
  [[nodiscard]] virtual balance::Workload workload() const = 0;

  /// The next four reduce over all ranks, and so are collective.
  [[nodiscard]] virtual double energy() = 0;
  /// Returns the node that holds the most energy.
  [[nodiscard]] virtual Box most_energetic_node() = 0;
  [[nodiscard]] virtual double highest_crest() const = 0;
  /// Returns the bounding box of the nodes that have an arrival, or whose height or maximum exceeds
  /// `least`.
  [[nodiscard]] virtual Box disturbed(float least) const = 0;

  /// Copies this rank's part of `nodes` to the host.
  [[nodiscard]] virtual Patch fetch(Quantity quantity, const Box& nodes) const = 0;
};

}  // namespace miniapp::easywave

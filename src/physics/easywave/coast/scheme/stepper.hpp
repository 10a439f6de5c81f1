#pragma once

// Runs the variant of the kernel that a case needs.

#include <memory>

#include "easywave/coast/scheme/edges.hpp"
#include "easywave/coast/scheme/state.hpp"
#include "easywave/ocean/active_blocks.hpp"

namespace miniapp::easywave::coast {

/// The steps from `first` to before `end`, of which the k-th starts at the time origin + k·length.
struct Steps {
  double origin;
  double length;
  Index first;
  Index end;
};

/// The parameters that all variants of the kernel share.
struct StepSettings {
  /// It runs on the host.
  [[nodiscard]] Forcing forcing_at(Index number) const;

  /// The metrics are indexed by global row.
  const RowMetric* rows;
  float height;
  Edges edges;
  ActiveBlockView active;
  /// A face's n is the uniform one plus the weight times the sum of its two cells' values.
  float uniform_manning;
  float manning_weight;
  float dry_depth;
  float wet_depth;
  float sea_level;
  float arrival_threshold;
  WantedMaps maps;
  const Boundaries* boundaries;
  Steps steps{};
  float step = 0;
};

class Stepper {
public:
  static std::unique_ptr<Stepper> create(const Model& model, const Decomposition& mesh);
  virtual ~Stepper() = default;

  /// Makes `count` of the settings' steps from `first`. It does not wait for the device.
  virtual void advance(const StepSettings& settings, State& state, Index first, Index count) = 0;
};

}  // namespace miniapp::easywave::coast

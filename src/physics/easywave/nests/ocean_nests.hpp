#pragma once

// Nonlinear nests in an ocean of the linear model, with the points of interest that lie in them.

#include <memory>
#include <vector>

#include <miniapp/balance.hpp>

#include "easywave/balance/groundwork.hpp"
#include "easywave/coast/case/setup.hpp"
#include "easywave/ocean/ocean.hpp"
#include "easywave/timetable.hpp"

namespace miniapp::easywave::nests {

/// Returns the case's points that lie in a nest, or else those that do not.
std::vector<Poi> pois_where(const Inputs& inputs, bool is_nested);

/// It hides Kokkos from the linear model's time loop. All functions that are not const are
/// collective.
class OceanNests {
public:
  /// It borrows the ocean.
  static std::unique_ptr<OceanNests> create(const Inputs& inputs, Ocean& ocean,
                                            const Timetable& timetable,
                                            std::vector<coast::GridSetup> setups,
                                            const Meshes& meshes);
  virtual ~OceanNests() = default;

  /// Advances the ocean and its nests by the steps numbered from `first`.
  virtual void advance(Index first, Index count) = 0;
  /// Must go with each uplift of the ocean.
  virtual void add_uplift(Index phase) = 0;

  /// `done` counts the ocean's steps.
  virtual void add_variables(Index done, std::vector<Variable>& variables) = 0;
  virtual void restore(const SavedState& saved) = 0;
  virtual void conclude(Index done, Results& results) = 0;

  /// These add the nests' share to the ocean's.
  [[nodiscard]] virtual std::vector<balance::Workload> workloads(balance::Workload ocean) const = 0;
  [[nodiscard]] virtual balance::Movable::Work work(balance::Movable::Work ocean) const = 0;
};

}  // namespace miniapp::easywave::nests

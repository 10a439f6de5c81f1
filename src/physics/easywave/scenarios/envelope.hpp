#pragma once

#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/scenarios/keys.hpp"

namespace miniapp::easywave {

/// Returns all values of a lone rank's map, row after row.
std::vector<float> values_of(const Variable& map);

/// One map over all scenarios: at each node its extreme and, given rates, the hazard. Its memory
/// does not depend on the number of scenarios.
class Envelope {
public:
  enum class Extreme { greatest, least };

  /// `map` shows the name and the axes. With `levels`, the exceedance rates are summed too.
  Envelope(const Variable& map, Extreme extreme, std::optional<HazardLevels> levels,
           Communicator comm);

  [[nodiscard]] const std::string& name() const { return model_.name; }
  /// Gives no hazard where `mask` is NaN, as a depth is on land.
  void leave_out(const Variable& mask);
  /// Takes one scenario's map, in which NaN stands for no value.
  void add(const Variable& map, double rate);

  // These are collective.
  [[nodiscard]] std::vector<Variable> variables();
  void restore(const SavedState& saved);

private:
  void join_ranks();
  void interpolate_hazard();
  [[nodiscard]] Variable extremes_variable();
  [[nodiscard]] Variable rates_variable();
  template <class T>
  [[nodiscard]] Slab on_root(std::vector<T>& layers) const;

  Variable model_;
  Extreme extreme_;
  std::optional<HazardLevels> levels_;
  Communicator comm_;
  std::size_t nodes_;
  std::vector<float> extremes_;
  /// There is a map for each height, of the scenarios that this rank has yet to hand to the root.
  std::vector<double> rates_;
  /// The root has a map for each return period.
  std::vector<float> hazard_;
};

}  // namespace miniapp::easywave

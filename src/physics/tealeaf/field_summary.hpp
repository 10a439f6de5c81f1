#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace miniapp::tealeaf {

/// TeaLeaf's sums over the mesh. All but the temperature are conserved.
struct FieldSummary {
  double volume;
  double mass;
  double internal_energy;
  /// Σ V ρ u, although u holds the density already.
  double temperature;
};

/// TeaLeaf's test of the final temperature.
struct Check {
  [[nodiscard]] double percent_off() const { return std::abs(100 * found / expected - 100); }
  [[nodiscard]] bool passes() const { return percent_off() < 0.001; }
  [[nodiscard]] std::string complaint() const {
    return fmt::format("the final temperature is {}, but the case's check expects {}", found,
                       expected);
  }

  double found;
  double expected;
};

}  // namespace miniapp::tealeaf

#pragma once

namespace miniapp::tealeaf {

/// TeaLeaf's sums over the mesh. All but the temperature are conserved.
struct FieldSummary {
  double volume;
  double mass;
  double internal_energy;
  /// TeaLeaf defines this as Σ V ρ u, although u holds the density already.
  double temperature;
};

}  // namespace miniapp::tealeaf

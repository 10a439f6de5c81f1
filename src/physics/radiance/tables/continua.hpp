#pragma once

// The four continua: what a channel needs of each, and its optical depth over a segment.

#include <vector>

#include "radiance/constants.hpp"
#include "radiance/numerics.hpp"

namespace miniapp {
class Parameters;
}

namespace miniapp::radiance {

struct CarbonDioxideContinuum {
  bool is_on = false;
  double at_296 = 0;
  double at_260 = 0;
  double at_230 = 0;

  /// δ = u (p / p₀) C(T) / (1000 N_A), where C is the parabola through the strengths at the three
  /// temperatures, in Lagrange's form.
  [[nodiscard]] constexpr double depth(double p, double t, double column) const {
    const double strength = 5.050505e-4 * (t - 260) * (t - 296) * at_230 -
                            9.259259e-4 * (t - 230) * (t - 296) * at_260 +
                            4.208754e-4 * (t - 230) * (t - 260) * at_296;
    return column * p * strength * (1 / (1000 * avogadro * standard_pressure));
  }
};

struct WaterContinuum {
  bool is_on = false;
  double wavenumber = 0;
  /// The self-broadened strength at 296 K.
  double self = 0;
  /// The logarithm of that strength grows by this much for each kelvin of cooling.
  double self_per_kelvin = 0;
  double foreign = 0;

  /// δ = 10⁻²⁰ u ν tanh(c₂ν / 2T) (p / p₀) (296 / T) (q C_self(T) + (1 − q) C_foreign), where q is
  /// the mixing ratio.
  [[nodiscard]] constexpr double depth(double p, double t, double column, double ratio) const {
    const double inverse_t = 1 / t;
    const double stimulated = exponential(-2 * 0.7193876 * wavenumber * inverse_t);
    const double radiation = wavenumber * (1 - stimulated) / (1 + stimulated);
    const double strength = lerp(foreign, self * exponential(self_per_kelvin * (296 - t)), ratio);
    return (1e-20 * 296 / standard_pressure) * column * radiation * inverse_t * p * strength;
  }
};

/// Absorption that collisions induce in N2 or O2.
struct CollisionContinuum {
  bool is_on = false;
  double strength = 0;
  double beta = 0;
  /// The gas's share of the air, times the efficiency of its partners, is linear in temperature.
  double share = 0;
  double share_per_kelvin = 0;

  /// δ = 0.1 Δs B ρ² exp(β (1/296 − 1/T)) share(T), with the density ρ in amagats. The factor 0.1
  /// turns km and 10⁻⁶ cm⁻¹ into a pure number.
  [[nodiscard]] constexpr double depth(double p, double t, double length) const {
    const double inverse_t = 1 / t;
    const double amagats = (273 / standard_pressure) * p * inverse_t;
    return 0.1 * length * strength * amagats * amagats *
           exponential(beta * (1. / 296 - inverse_t)) * (share + share_per_kelvin * t);
  }
};

struct Continua {
  CarbonDioxideContinuum co2;
  WaterContinuum h2o;
  CollisionContinuum n2;
  CollisionContinuum o2;
};

struct Scene;

/// Returns the continua of each channel. Only the files that some channel needs are read.
std::vector<Continua> load_continua(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance

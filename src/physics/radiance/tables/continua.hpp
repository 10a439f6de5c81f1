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
  double self = 0;             ///< At 296 K.
  double self_per_kelvin = 0;  ///< The growth of its logarithm with cooling.
  double foreign = 0;

  [[nodiscard]] constexpr double depth(double p, double t, double column, double ratio) const {
    const double coldness = 1 / t;
    const double stimulated = exponential(-2 * 0.7193876 * wavenumber * coldness);
    const double radiation = wavenumber * (1 - stimulated) / (1 + stimulated);
    const double strength = blend(foreign, self * exponential(self_per_kelvin * (296 - t)), ratio);
    return (1e-20 * 296 / standard_pressure) * column * radiation * coldness * p * strength;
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

  [[nodiscard]] constexpr double depth(double p, double t, double length) const {
    const double coldness = 1 / t;
    const double amagats = (273 / standard_pressure) * p * coldness;
    return 0.1 * length * strength * amagats * amagats * exponential(beta * (1. / 296 - coldness)) *
           (share + share_per_kelvin * t);
  }
};

struct Continua {
  CarbonDioxideContinuum co2;
  WaterContinuum h2o;
  CollisionContinuum n2;
  CollisionContinuum o2;
};

struct Scene;

/// By channel. Only the files of terms that some channel needs are read.
std::vector<Continua> load_continua(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance

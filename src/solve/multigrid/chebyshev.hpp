#pragma once

#include <cmath>
#include <numbers>
#include <vector>

namespace miniapp::solve {

/// A level that is no stiffer than this is the last. With Σk / m ≤ 4, no eigenvalue of D⁻¹A lies
/// below 1 / (1 + 4), so the smoother damps every mode and no coarse solver is needed.
inline constexpr double easy_stiffness = 4;

/// Returns the weights with which so many sweeps of Jacobi's method best damp the eigenvalues of
/// D⁻¹A in an interval. They are the reciprocal roots of its Chebyshev polynomial.
inline std::vector<float> chebyshev_weights(int sweeps, double lowest, double highest) {
  std::vector<float> weights(sweeps);
  for (int k = 0; k < sweeps; ++k) {
    const double angle = std::numbers::pi * (k + 0.5) / sweeps;
    const double root = (highest + lowest + (highest - lowest) * std::cos(angle)) / 2;
    weights[k] = static_cast<float>(1 / root);
  }
  return weights;
}

}  // namespace miniapp::solve

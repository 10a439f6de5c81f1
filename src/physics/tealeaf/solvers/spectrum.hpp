#pragma once

#include <span>
#include <vector>

#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// Returns the extreme eigenvalues of the Lanczos matrix of some CG passes. These lie inside the
/// true spectrum, so they are moved outwards by 5 %, as in TeaLeaf.
Spectrum estimate_spectrum(std::span<const CgCoefficients> passes);

/// One step of Chebyshev's recurrence: v′ = v + momentum · (v − v_before) + gain · M⁻¹(f − A v).
struct ChebyshevStep {
  double momentum;
  double gain;
};

/// Returns the first `count` steps, or fewer if all later ones equal the last.
std::vector<ChebyshevStep> chebyshev_steps(const Spectrum& spectrum, Index count);

/// Returns the n, not rounded, for which Chebyshev's bound 2 ((√κ − 1) / (√κ + 1))ⁿ equals
/// `factor`.
double chebyshev_length(const Spectrum& spectrum, double factor);

/// Returns the share of a uniform error that `count` steps leave. Its eigenvalue is A's least, 1.
double uniform_error_left(const Spectrum& spectrum, Index count);

}  // namespace miniapp::tealeaf

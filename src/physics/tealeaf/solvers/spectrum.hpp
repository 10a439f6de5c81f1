#pragma once

#include <span>
#include <vector>

#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// The extreme eigenvalues of the Lanczos matrix of some CG passes, moved outwards by 5 %.
Spectrum estimate_spectrum(std::span<const CgCoefficients> passes);

/// One step of Chebyshev's recurrence: v′ = v + momentum · (v − v_before) + gain · M⁻¹(f − A v).
struct ChebyshevStep {
  double momentum;
  double gain;
};

/// The first `count` steps, or fewer if all later ones equal the last.
std::vector<ChebyshevStep> chebyshev_steps(const Spectrum& spectrum, Index count);

/// How many steps shrink a residual by this factor, in theory. Not rounded.
double chebyshev_length(const Spectrum& spectrum, double factor);

/// What `count` steps leave of a uniform error, whose eigenvalue is A's least: 1.
double uniform_error_left(const Spectrum& spectrum, Index count);

}  // namespace miniapp::tealeaf

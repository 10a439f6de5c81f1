#pragma once

// The two methods that take over from CG once it has estimated the eigenvalues.

#include <memory>

#include "physics/tealeaf/solve.hpp"
#include "physics/tealeaf/system.hpp"

namespace miniapp::tealeaf {

/// Beyond the polynomial's and CG's.
inline constexpr double ppcg_bytes_per_cell = 2 * sizeof(double);

/// Both keep a reference to the spectrum, which must be known when they first run.
std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System& system,
                                          const Field<double>& f, const Spectrum& spectrum);
std::unique_ptr<Iteration> make_ppcg(const SolverSettings& settings, System& system,
                                     const Spectrum& spectrum);

}  // namespace miniapp::tealeaf

#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// It keeps a reference to the spectrum, which must be known when it first runs.
std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System& system,
                                          const Spectrum& spectrum);

}  // namespace miniapp::tealeaf

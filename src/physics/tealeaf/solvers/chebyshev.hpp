#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// It keeps a reference to the spectrum, which must be known when it first runs. Each run
/// leaves the length that it has predicted in `predicted_passes`.
template <int D>
std::unique_ptr<Iteration> make_chebyshev(const SolverSettings& settings, System<D>& system,
                                          const Spectrum& spectrum, Index& predicted_passes);

}  // namespace miniapp::tealeaf

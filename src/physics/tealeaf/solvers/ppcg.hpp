#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// PPCG needs at most this much beyond the memory of the polynomial and of CG.
inline constexpr double ppcg_bytes_per_cell = 2 * sizeof(double);

/// CG with Chebyshev steps as its preconditioner. It keeps a reference to the spectrum, which must
/// be known when it first runs.
template <int D>
std::unique_ptr<Iteration> make_ppcg(const SolverSettings& settings, System<D>& system,
                                     const Spectrum& spectrum);

}  // namespace miniapp::tealeaf

#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

int jacobi_halo(int sweep_depth);

/// Jacobi's iteration for A u = f. Its error is the square root of Σ |u′ − u|.
std::unique_ptr<Iteration> make_jacobi(System& system, const Field<double>& f, int sweep_depth);

}  // namespace miniapp::tealeaf

#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

template <int D>
inline constexpr double jacobi_bytes_per_cell = D == 3 ? 2 * sizeof(double) : 0;

template <int D>
int jacobi_halo(int sweep_depth);

/// Jacobi's iteration for A u = f. Its error is the square root of Σ |u′ − u| in 2-D, and
/// ‖f − A u′‖ in 3-D.
std::unique_ptr<Iteration> make_jacobi(System<2>& system, int sweep_depth);
std::unique_ptr<Iteration> make_jacobi(System<3>& system, int sweep_depth);

}  // namespace miniapp::tealeaf

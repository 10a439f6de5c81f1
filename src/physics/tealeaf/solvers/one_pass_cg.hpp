#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

inline constexpr int one_pass_cg_halo = 2;
inline constexpr double one_pass_cg_bytes_per_cell = 2 * sizeof(double);

/// CG, plain or with the diagonal as preconditioner, in one pass over memory and one reduction an
/// iteration. It starts from the system's residual, and leaves the new one there.
std::unique_ptr<Iteration> make_one_pass_cg(System& system, bool uses_diagonal);

}  // namespace miniapp::tealeaf

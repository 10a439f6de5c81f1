#pragma once

#include <memory>

#include "miniapp/detail/solve/convergence.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

inline constexpr int one_pass_cg_halo = 2;
inline constexpr double one_pass_cg_bytes_per_cell = 2 * sizeof(double);

/// CG, plain or with the diagonal as preconditioner, in one pass over memory and one reduction an
/// iteration. It starts from the system's residual, and leaves the new one there.
template <int D>
std::unique_ptr<Iteration> make_one_pass_cg(System<D>& system, bool uses_diagonal);
template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<2>& system, bool uses_diagonal);
template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<3>& system, bool uses_diagonal);

}  // namespace miniapp::solve

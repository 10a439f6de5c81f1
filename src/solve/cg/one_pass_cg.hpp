#pragma once

#include <memory>

#include "miniapp/detail/solve/convergence.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

inline constexpr int one_pass_cg_halo = 2;
/// In 3-D a CPU works in place, and needs neither the residual's spare nor a second direction.
template <int D>
inline constexpr bool one_pass_cg_uses_spare = D == 2 || on_gpu;
template <int D>
inline constexpr double one_pass_cg_bytes_per_cell = (one_pass_cg_uses_spare<D> ? 2 : 1) *
                                                     sizeof(double);

/// CG, plain or with the diagonal as preconditioner, in one pass over memory and one reduction an
/// iteration. It starts from the system's residual, and leaves the new one there.
template <int D>
std::unique_ptr<Iteration> make_one_pass_cg(System<D>& system, bool uses_diagonal);
template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<2>& system, bool uses_diagonal);
template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<3>& system, bool uses_diagonal);

}  // namespace miniapp::solve

#pragma once

// Multigrid for conduction in 2-D. Each leg of its V-cycle is fused into one pass over memory, and
// deep halos leave one exchange on each level.

#include <memory>

#include "miniapp/detail/solve/cg/flexible_cg.hpp"

namespace miniapp::solve::fused {

int multigrid_halo();

/// The preconditioner is one V-cycle in single precision. It has no global sum, and so gives the
/// same bits on any number of ranks.
std::unique_ptr<Preconditioner<float>> make_multigrid(const System<2>& system);

}  // namespace miniapp::solve::fused

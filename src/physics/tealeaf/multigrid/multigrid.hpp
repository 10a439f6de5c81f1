#pragma once

#include <memory>

#include "tealeaf/solvers/flexible_cg.hpp"

namespace miniapp::tealeaf {

int multigrid_halo();
double multigrid_bytes_per_cell(const Settings& settings);

/// The preconditioner is one V-cycle in single precision. It has no global sum, and so gives the
/// same bits on any number of ranks.
std::unique_ptr<Preconditioner<float>> make_multigrid(const System& system);

}  // namespace miniapp::tealeaf

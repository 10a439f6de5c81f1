#pragma once

// CG and multigrid for (a − ∇·k∇)u = f, and their parts for those who build other solvers.

#include "miniapp/detail/solve/cg/convergence_monitor.hpp"
#include "miniapp/detail/solve/cg/flexible_cg.hpp"
#include "miniapp/detail/solve/cg/one_pass_cg.hpp"
#include "miniapp/detail/solve/multigrid/multigrid.hpp"
#include "miniapp/detail/solve/solver.hpp"
#include "miniapp/detail/solve/steady_state.hpp"
#include "miniapp/mesh.hpp"

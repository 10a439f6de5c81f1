#include "physics/tealeaf/solver.hpp"

#include "physics/tealeaf/one_pass_cg.hpp"

namespace miniapp::tealeaf {

int Solver::halo(const SolverSettings& /*settings*/) { return one_pass_cg_halo; }

double Solver::bytes_per_cell(const Settings& /*settings*/) { return one_pass_cg_bytes_per_cell; }

Solver::Solver(const SolverSettings& settings, System& system)
    : settings_(settings),
      system_(system),
      first_(make_one_pass_cg(system, settings.preconditioning == Preconditioning::jac_diag)) {
  if (settings.method != Method::cg || settings.preconditioning > Preconditioning::jac_diag) {
    throw InputError({}, "the only solver is CG, plain or with jac_diag");
  }
}

Solve Solver::solve() {
  Solve solve;
  solve.tests.push_back({0, system_.update_residual(system_.u, system_.u)});
  const Goal goal{settings_.tolerance * solve.first_residual(), settings_.max_iterations};
  if (solve.first_residual() != 0) first_->run(goal, solve);
  solve.converged = goal.is_met(solve.error());
  return solve;
}

}  // namespace miniapp::tealeaf

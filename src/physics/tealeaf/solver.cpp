#include "physics/tealeaf/solver.hpp"

#include "physics/tealeaf/block_jacobi.hpp"
#include "physics/tealeaf/chebyshev.hpp"
#include "physics/tealeaf/jacobi.hpp"
#include "physics/tealeaf/multigrid.hpp"
#include "physics/tealeaf/one_pass_cg.hpp"
#include "physics/tealeaf/polynomial.hpp"
#include "physics/tealeaf/ppcg.hpp"

namespace miniapp::tealeaf {
namespace {

bool uses_polynomial(const SolverSettings& settings) {
  return settings.method == Method::chebyshev || settings.method == Method::ppcg;
}

bool keeps_f(const SolverSettings& settings) {
  return settings.method == Method::jacobi || settings.method == Method::chebyshev ||
         settings.recomputes_residual;
}

std::unique_ptr<Iteration> make_cg(const SolverSettings& settings, System& system) {
  switch (settings.preconditioning) {
    case Preconditioning::multigrid:
      return make_flexible_cg(system, make_multigrid(system, settings.sweep_depth));
    case Preconditioning::jac_block:
      return make_flexible_cg(system, std::make_unique<BlockJacobi>(system));
    default: return make_one_pass_cg(system, settings.preconditioning == Preconditioning::jac_diag);
  }
}

double cg_bytes_per_cell(const Settings& settings) {
  switch (settings.solver.preconditioning) {
    case Preconditioning::multigrid:
      return mixed_cg_bytes_per_cell + multigrid_bytes_per_cell(settings);
    case Preconditioning::jac_block:
      return flexible_cg_bytes_per_cell + BlockJacobi::bytes_per_cell;
    default: return one_pass_cg_bytes_per_cell;
  }
}

}  // namespace

int Solver::halo(const SolverSettings& settings) {
  if (settings.method == Method::jacobi) return jacobi_halo(settings.sweep_depth);
  switch (settings.preconditioning) {
    case Preconditioning::multigrid: return multigrid_halo(settings.sweep_depth);
    case Preconditioning::jac_block: return BlockJacobi::halo;
    default:
      return std::max(one_pass_cg_halo, uses_polynomial(settings) ? Polynomial::halo(settings) : 0);
  }
}

double Solver::bytes_per_cell(const Settings& settings) {
  const SolverSettings& solver = settings.solver;
  double bytes = keeps_f(solver) ? sizeof(double) : 0;
  if (solver.method != Method::jacobi) bytes += cg_bytes_per_cell(settings);
  if (uses_polynomial(solver)) bytes += Polynomial::bytes_per_cell(solver);
  if (solver.method == Method::ppcg) bytes += flexible_cg_bytes_per_cell + ppcg_bytes_per_cell;
  return bytes;
}

Solver::Solver(const SolverSettings& settings, System& system)
    : settings_(settings),
      system_(system),
      f_(keeps_f(settings) ? system.new_field("right-hand side") : Field<double>()),
      first_(settings.method == Method::jacobi ? make_jacobi(system, f_, settings.sweep_depth)
                                               : make_cg(settings, system)) {
  if (settings.method == Method::chebyshev)
    second_ = make_chebyshev(settings, system, f_, spectrum_);
  if (settings.method == Method::ppcg) second_ = make_ppcg(settings, system, spectrum_);
}

Solve Solver::solve() {
  if (keeps_f(settings_)) f_.copy_from(system_.u);
  Solve solve;
  solve.tests.push_back({0, system_.update_residual(system_.u, system_.u)});
  const Goal goal{settings_.tolerance * solve.first_residual(), settings_.max_iterations};
  if (std::isnormal(solve.first_residual())) {
    second_ ? run_both(goal, solve) : first_->run(goal, solve);
  }
  solve.converged = goal.is_met(solve.error());
  if (settings_.recomputes_residual) solve.true_residual = system_.residual_norm(f_, system_.u);
  return solve;
}

void Solver::run_both(const Goal& goal, Solve& solve) {
  Goal of_cg = goal;
  of_cg.hand_over_after = settings_.presteps - 1;
  of_cg.hand_over_below = settings_.switch_below;
  const bool skips_cg = spectrum_.is_known() && of_cg.hands_over(0, solve.error() * solve.error());
  if (settings_.method == Method::ppcg && spectrum_.is_known()) {
    of_cg.hand_over_after = 1;
    of_cg.hand_over_below = std::numeric_limits<double>::max();
  }
  if (!skips_cg) {
    first_->run(of_cg, solve);
    if (goal.ends_after(solve.passes, solve.error())) return;
  }
  if (!spectrum_.is_known()) spectrum_ = estimate_spectrum(solve.coefficients);
  solve.hand_over = {solve.tests.back(), spectrum_};
  second_->run(goal, solve);
}

}  // namespace miniapp::tealeaf

#include "tealeaf/solvers/solver.hpp"

#include "tealeaf/multigrid/multigrid.hpp"
#include "tealeaf/solvers/block_jacobi.hpp"
#include "tealeaf/solvers/chebyshev.hpp"
#include "tealeaf/solvers/jacobi.hpp"
#include "tealeaf/solvers/one_pass_cg.hpp"
#include "tealeaf/solvers/polynomial.hpp"
#include "tealeaf/solvers/ppcg.hpp"

namespace miniapp::tealeaf {
namespace {

bool uses_polynomial(const SolverSettings& settings) {
  return settings.method == Method::chebyshev || settings.method == Method::ppcg;
}

/// A mean temperature of 2⁻³⁰⁰ leaves room to square residuals that are 2²⁰⁰ times smaller.
double scaling_for(double heat, double cells) {
  constexpr int least_exponent = -300;
  if (!std::isnormal(heat)) return 1;
  return std::ldexp(1.0, std::max(least_exponent - std::ilogb(heat) + std::ilogb(cells), 0));
}

double cells_of(const Settings& settings) {
  return static_cast<double>(box_of(settings.cells).cells());
}

/// Turns the norms of a scaled solve back into the case's units.
void divide_norms(Outcome& outcome, double scaling) {
  for (Solve::Test& test : outcome.solve.tests) test.error /= scaling;
  if (outcome.solve.switchover) outcome.solve.switchover->test.error /= scaling;
  Audit& audit = outcome.audit;
  for (double* norm : {&audit.residual, &audit.norm, &audit.next_residual}) *norm /= scaling;
}

std::unique_ptr<Iteration> make_cg(const SolverSettings& settings, System& system) {
  switch (settings.preconditioning) {
    case Preconditioning::multigrid: return make_flexible_cg(system, make_multigrid(system));
    case Preconditioning::jac_block:
      return make_flexible_cg(system, std::make_unique<BlockJacobi>(system));
    default: return make_one_pass_cg(system, settings.preconditioning == Preconditioning::jac_diag);
  }
}

/// Rows are padded to cache lines, so on a narrow mesh a float takes as much room as a double.
double padding_of_floats(const Settings& settings) {
  const auto pitch = [&](Index bytes) {
    return static_cast<double>(
        FieldLayout(settings.cells, Solver::halo(settings.solver), bytes).pitch);
  };
  return pitch(sizeof(float)) / pitch(sizeof(double));
}

double cg_bytes_per_cell(const Settings& settings) {
  switch (settings.solver.preconditioning) {
    case Preconditioning::multigrid:
      return padding_of_floats(settings) *
             (mixed_cg_bytes_per_cell + multigrid_bytes_per_cell(settings));
    case Preconditioning::jac_block:
      return flexible_cg_bytes_per_cell + BlockJacobi::bytes_per_cell;
    default: return one_pass_cg_bytes_per_cell;
  }
}

}  // namespace

int Solver::halo(const SolverSettings& settings) {
  if (settings.method == Method::jacobi) return jacobi_halo(settings.sweep_depth);
  switch (settings.preconditioning) {
    case Preconditioning::multigrid: return multigrid_halo();
    case Preconditioning::jac_block: return BlockJacobi::halo;
    default:
      return std::max(one_pass_cg_halo, uses_polynomial(settings) ? Polynomial::halo(settings) : 0);
  }
}

double Solver::bytes_per_cell(const Settings& settings) {
  const SolverSettings& solver = settings.solver;
  double bytes = 0;
  if (solver.method != Method::jacobi) bytes += cg_bytes_per_cell(settings);
  if (uses_polynomial(solver)) bytes += Polynomial::bytes_per_cell(solver);
  if (solver.method == Method::ppcg) bytes += flexible_cg_bytes_per_cell + ppcg_bytes_per_cell;
  return bytes;
}

Solver::Solver(const Settings& settings, System& system)
    : settings_(settings.solver),
      system_(system),
      heat_(system.heat()),
      scaling_(scaling_for(heat_, cells_of(settings))),
      auditor_(settings, scaling_ * heat_ / std::sqrt(cells_of(settings))),
      first_(settings_.method == Method::jacobi
                 ? make_jacobi(system, system.f, settings_.sweep_depth)
                 : make_cg(settings_, system)) {
  if (settings_.method == Method::chebyshev) second_ = make_chebyshev(settings_, system, spectrum_);
  if (settings_.method == Method::ppcg) second_ = make_ppcg(settings_, system, spectrum_);
}

Outcome Solver::solve() {
  if (scaling_ != 1) system_.scale_u(scaling_);
  system_.f.copy_from(system_.u);
  system_.count_bytes_per_cell(16);
  // The first residual comes from the same kernel in every step, so that a resumed run has the same
  // bits.
  if (!next_residual_) next_residual_ = audit().next_residual;

  Outcome outcome;
  Solve& solve = outcome.solve;
  solve.tests.push_back({0, *next_residual_});
  const StoppingCriterion criterion{settings_.tolerance * solve.first_residual(),
                                    settings_.max_iterations};
  if (std::isnormal(solve.first_residual())) {
    second_ ? run_both(criterion, solve) : first_->run(criterion, solve);
  }
  solve.converged = criterion.is_met(solve.error());
  outcome.audit = audit();
  outcome.is_accepted = auditor_.accepts(outcome.audit, solve, solve.first_residual());
  // One restart is enough, unless its own rounding spoils it: each gains some twelve digits.
  constexpr int most_restarts = 4;
  for (int count = 0; count < most_restarts && needs_restart(outcome); ++count) restart(outcome);

  next_residual_ = outcome.audit.next_residual;
  if (scaling_ != 1) {
    system_.scale_u(1 / scaling_);
    divide_norms(outcome, scaling_);
    // Scaling back may have rounded u.
    next_residual_.reset();
  }
  return outcome;
}

Audit Solver::audit() { return system_.audit(scaling_ * heat_); }

bool Solver::needs_restart(const Outcome& outcome) const {
  return settings_.restarts && outcome.solve.converged && !outcome.is_accepted &&
         outcome.solve.passes < settings_.max_iterations && std::isnormal(outcome.audit.residual);
}

/// Restarts from the true residual. CG takes the place of Chebyshev and PPCG, whose estimate of the
/// spectrum may be what misled them.
void Solver::restart(Outcome& outcome) {
  Solve& solve = outcome.solve;
  const StoppingCriterion criterion{auditor_.safe_target(solve.first_residual()),
                                    settings_.max_iterations - solve.passes};
  Solve more;
  more.tests.push_back({0, system_.update_residual()});
  first_->run(criterion, more);
  outcome.audit = audit();
  outcome.is_accepted = auditor_.accepts(outcome.audit, more, solve.first_residual());
  for (const auto& [pass, error] : more.tests) solve.tests.push_back({solve.passes + pass, error});
  solve.passes += more.passes;
  outcome.added_passes += more.passes;
}

void Solver::run_both(const StoppingCriterion& criterion, Solve& solve) {
  StoppingCriterion of_cg = criterion;
  of_cg.switch_after = settings_.presteps - 1;
  of_cg.switch_below = settings_.switch_below;
  const bool skips_cg =
      spectrum_.is_known() && of_cg.switches_over(0, solve.error() * solve.error());
  if (settings_.method == Method::ppcg && spectrum_.is_known()) {
    of_cg.switch_after = 1;
    of_cg.switch_below = std::numeric_limits<double>::max();
  }
  if (!skips_cg) {
    first_->run(of_cg, solve);
    if (criterion.ends_after(solve.passes, solve.error())) return;
  }
  if (!spectrum_.is_known()) spectrum_ = estimate_spectrum(solve.coefficients);
  solve.switchover = {solve.tests.back(), spectrum_};
  second_->run(criterion, solve);
}

}  // namespace miniapp::tealeaf

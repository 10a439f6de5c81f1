#include "tealeaf/solvers/solver.hpp"

#include <miniapp/solve.hpp>

#include "tealeaf/solvers/block_jacobi.hpp"
#include "tealeaf/solvers/chebyshev.hpp"
#include "tealeaf/solvers/jacobi.hpp"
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

/// Turns the norms of a scaled solve back into the case's units.
void divide_norms(Outcome& outcome, double scaling) {
  for (Solve::Test& test : outcome.solve.tests) test.error /= scaling;
  if (outcome.solve.switchover) outcome.solve.switchover->test.error /= scaling;
  Audit& audit = outcome.audit;
  for (double* norm : {&audit.residual, &audit.norm, &audit.next_residual}) *norm /= scaling;
}

/// Counts the operations of a solve for each cell, as the textbook forms of the methods have them.
/// A V-cycle is not included.
double flops_per_cell(const SolverSettings& settings, int dimensions, const Solve& solve) {
  const Method method = settings.method;
  const Preconditioning preconditioning = settings.preconditioning;
  const double product = 4 * dimensions + 1;
  const double preconditioner = preconditioning == Preconditioning::jac_block  ? 5
                                : preconditioning == Preconditioning::jac_diag ? 1
                                                                               : 0;
  // CG adds two inner products and three updates, and the others a residual and two updates.
  const double of_cg = product + preconditioner + 10;
  const double of_sweep = product + preconditioner + 5;
  Index cg_passes = method == Method::jacobi ? 0 : solve.passes;
  if (method == Method::chebyshev && solve.switchover) cg_passes = solve.switchover->test.pass;
  return of_cg * static_cast<double>(cg_passes) +
         of_sweep * static_cast<double>(solve.passes - cg_passes + solve.inner_steps);
}

template <int D>
std::unique_ptr<Iteration> make_cg(const SolverSettings& settings, System<D>& system) {
  switch (settings.preconditioning) {
    case Preconditioning::multigrid:
      return solve::make_flexible_cg<D>(system, solve::make_multigrid<D>(system));
    case Preconditioning::jac_block:
      return solve::make_flexible_cg<D>(system, std::make_unique<BlockJacobi<D>>(system));
    default:
      return solve::make_one_pass_cg<D>(system,
                                        settings.preconditioning == Preconditioning::jac_diag);
  }
}

/// Rows are padded to cache lines, so on a narrow mesh a float takes as much room as a double.
template <int D>
double padding_of_floats(const Settings& settings) {
  const auto pitch = [&](Index bytes) {
    return static_cast<double>(
        FieldLayout(from_3d<D>(settings.grid.cells), Solver<D>::halo(settings.solver), bytes)
            .pitch);
  };
  return pitch(sizeof(float)) / pitch(sizeof(double));
}

template <int D>
double cg_bytes_per_cell(const Settings& settings) {
  switch (settings.solver.preconditioning) {
    case Preconditioning::multigrid:
      return padding_of_floats<D>(settings) *
             (solve::mixed_cg_bytes_per_cell +
              solve::multigrid_bytes_per_cell<D>(from_3d<D>(settings.grid.cells),
                                                 settings.grid.widths<D>()));
    case Preconditioning::jac_block:
      return solve::flexible_cg_bytes_per_cell + BlockJacobi<D>::bytes_per_cell;
    default: return solve::one_pass_cg_bytes_per_cell<D>;
  }
}

}  // namespace

template <int D>
int Solver<D>::halo(const SolverSettings& settings) {
  if (settings.method == Method::jacobi) return jacobi_halo<D>(settings.sweep_depth);
  switch (settings.preconditioning) {
    case Preconditioning::multigrid: return solve::multigrid_halo<D>();
    case Preconditioning::jac_block: return BlockJacobi<D>::halo;
    default:
      return std::max(solve::one_pass_cg_halo,
                      uses_polynomial(settings) ? Polynomial<D>::halo(settings) : 0);
  }
}

template <int D>
double Solver<D>::bytes_per_cell(const Settings& settings) {
  const SolverSettings& solver = settings.solver;
  double bytes =
      solver.method == Method::jacobi ? jacobi_bytes_per_cell<D> : cg_bytes_per_cell<D>(settings);
  if (uses_polynomial(solver)) bytes += Polynomial<D>::bytes_per_cell(solver);
  if (solver.method == Method::ppcg)
    bytes += solve::flexible_cg_bytes_per_cell + ppcg_bytes_per_cell;
  return bytes;
}

template <int D>
Solver<D>::Solver(const Settings& settings, System<D>& system)
    : settings_(settings.solver),
      system_(system),
      heat_(system.heat()),
      scaling_(scaling_for(heat_, settings.grid.count())),
      auditor_(settings, scaling_ * heat_ / std::sqrt(settings.grid.count())),
      first_(settings_.method == Method::jacobi ? make_jacobi(system, settings_.sweep_depth)
                                                : make_cg(settings_, system)) {
  if (settings_.method == Method::chebyshev)
    second_ = make_chebyshev(settings_, system, spectrum_, predicted_passes_);
  if (settings_.method == Method::ppcg) second_ = make_ppcg(settings_, system, spectrum_);
}

template <int D>
Outcome Solver<D>::solve() {
  if (scaling_ != 1) system_.scale_u(scaling_);
  system_.f.copy_from(system_.u);
  system_.count_bytes_per_cell(16);
  // The first residual comes from the same kernel in every step, so that a resumed run has the same
  // bits.
  if (!system_.next_residual) system_.next_residual = audit().next_residual;

  Outcome outcome;
  Solve& solve = outcome.solve;
  solve.tests.push_back({0, *system_.next_residual});
  const StoppingCriterion criterion{settings_.tolerance * solve.first_residual(),
                                    settings_.max_iterations};
  if (std::isnormal(solve.first_residual())) {
    second_ ? run_both(criterion, solve) : first_->run(criterion, solve);
  }
  outcome.predicted_passes = predicted_passes_;
  solve.converged = criterion.is_met(solve.error());
  outcome.audit = audit();
  outcome.is_accepted = auditor_.accepts(outcome.audit, solve, solve.first_residual());
  // One restart is enough, unless its own rounding spoils it: each gains some twelve digits.
  constexpr int most_restarts = 4;
  for (int count = 0; count < most_restarts && needs_restart(outcome); ++count) restart(outcome);

  traffic().flops +=
      flops_per_cell(settings_, D, solve) * static_cast<double>(system_.mesh.owned().cells());

  system_.next_residual = outcome.audit.next_residual;
  if (scaling_ != 1) {
    system_.scale_u(1 / scaling_);
    divide_norms(outcome, scaling_);
    // Scaling back may have rounded u.
    system_.next_residual.reset();
  }
  return outcome;
}

template <int D>
Audit Solver<D>::audit() {
  return system_.audit(scaling_ * heat_);
}

template <int D>
bool Solver<D>::needs_restart(const Outcome& outcome) const {
  return settings_.restarts && outcome.solve.converged && !outcome.is_accepted &&
         outcome.solve.passes < settings_.max_iterations && std::isnormal(outcome.audit.residual);
}

/// Restarts from the true residual. CG takes the place of Chebyshev and PPCG, whose estimate of the
/// spectrum may be what misled them.
template <int D>
void Solver<D>::restart(Outcome& outcome) {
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

template <int D>
void Solver<D>::run_both(const StoppingCriterion& criterion, Solve& solve) {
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

template class Solver<2>;
template class Solver<3>;

}  // namespace miniapp::tealeaf

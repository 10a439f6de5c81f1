#include "tealeaf/audit.hpp"

#include <algorithm>

namespace miniapp::tealeaf {
namespace {

/// Rounding errors add up as a random walk, so a million iterations leave √10⁶ = 1000 ε.
constexpr double accumulated_rounding = 1000 * std::numeric_limits<double>::epsilon();
/// This is the accuracy of TeaLeaf's own test. However tight the tolerance, an audit asks for no
/// more.
constexpr double least_allowance = 1e-5;
/// The residual overstates the error, often a hundredfold, so it is allowed ten times as much as
/// the heat balance.
constexpr double residual_leeway = 10;
/// In TeaLeaf's largest benchmark, the first residual is nearly this many times ‖u‖. Up to that
/// stiffness, a loose tolerance gives what its user expects.
constexpr double ordinary_stiffness = 2000;
/// Restarts aim well below the allowance, but need not go below TeaLeaf's default tolerance.
constexpr double tightest_target = 1e-10;

}  // namespace

Auditor::Auditor(const Settings& settings, double uniform_norm)
    : solver_(settings.solver),
      measures_change_(solver_.method == Method::jacobi && settings.grid.dimensions == 2),
      diagonal_(settings.greatest_diagonal),
      uniform_norm_(uniform_norm),
      allowance_(std::max(least_allowance, std::sqrt(solver_.tolerance))) {}

double Auditor::rounding_floor(const Audit& audit) const {
  return accumulated_rounding * diagonal_ * audit.norm;
}

double Auditor::understatement() const {
  const bool is_weighted = solver_.preconditioning == Preconditioning::jac_diag ||
                           solver_.preconditioning == Preconditioning::jac_block;
  // No eigenvalue of these preconditioners exceeds twice the greatest diagonal.
  return is_weighted ? std::sqrt(2 * diagonal_) : 1;
}

double Auditor::error_bound(const Audit& audit, const Solve& last) const {
  const bool is_cg = solver_.method != Method::jacobi && !last.switchover;
  if (!is_cg || audit.residual > rounding_floor(audit)) return audit.residual;
  // On a very stiff system, the mere rounding of u makes a large residual but no error. CG's
  // updated residual is free of that, and is off only by the rounding of the one that it started
  // from.
  return std::min(audit.residual,
                  understatement() * last.error() + accumulated_rounding * last.first_residual());
}

bool Auditor::accepts(const Audit& audit, const Solve& last, double first_residual) const {
  if (audit.residual == 0) return true;
  // A norm that has overflowed would allow any residual.
  if (!std::isfinite(audit.norm)) return false;
  const double allowed = residual_leeway * allowance_;
  const double of_field = std::max(allowed, ordinary_stiffness * solver_.tolerance);
  // A short step changes the field by about the first residual, and must get that change right.
  return std::abs(audit.heat_gained) <= allowance_ &&
         error_bound(audit, last) <= of_field * audit.norm &&
         audit.residual <= std::max(allowed * first_residual, rounding_floor(audit));
}

double Auditor::safe_target(double first_residual) const {
  const double aim = std::clamp(solver_.tolerance, tightest_target, 1.0);
  const double residual = aim * std::min(uniform_norm_, first_residual);
  return measures_change_ ? std::sqrt(residual / diagonal_) : residual / understatement();
}

std::string Auditor::complaint(const Audit& audit, double first_residual) {
  const bool is_short = first_residual < audit.norm;
  return fmt::format(
      "the solve met its tolerance, but the field may be wrong: the true residual is {:.2g} times "
      "the {}, and the heat balance is off by {:.2g} %",
      audit.residual / (is_short ? first_residual : audit.norm), is_short ? "first" : "field",
      100 * audit.heat_gained);
}

std::string Auditor::advice_at_limit(const Solve& solve, const Audit& audit,
                                     double steps_left) const {
  constexpr const char* more = "raise solver.max_iterations";
  if (!solve.switchover) return more;
  if (solve.error() > solve.first_residual()) {
    return "it may be diverging on eigenvalues that were estimated too early: raise "
           "solver.presteps, or else solver.max_iterations";
  }
  // Only Chebyshev measures the true residual. It has stalled if its later passes gained nothing.
  const auto later = std::ranges::find_if(
      solve.tests, [&](const Solve::Test& test) { return 4 * test.pass > 3 * solve.passes; });
  if (solver_.method != Method::chebyshev || solve.tests.end() - later < 2 ||
      later->error > 2 * solve.error() || solve.error() > rounding_floor(audit)) {
    return more;
  }
  // The floor stays, while the first residual of step n falls no faster than about 1 / n.
  const double margin = 10 * std::max(steps_left, 1.0);
  const double reachable =
      std::pow(10, std::ceil(std::log10(margin * solve.error() / audit.next_residual)));
  return fmt::format(
      "Chebyshev has stalled at the rounding floor, {:.2g} of the first residual: {}use cg or "
      "ppcg, "
      "which have no such floor",
      solve.relative(solve.error()),
      reachable < 1 ? fmt::format("set solver.tolerance to {:.0e}, or ", reachable) : "");
}

}  // namespace miniapp::tealeaf

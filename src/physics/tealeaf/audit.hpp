#pragma once

// TeaLeaf's stopping rules measure an updated or preconditioned residual against the first, which
// on a stiff system is far larger than the field. So they can pass a wrong u. The audit measures
// what cannot mislead: A's least eigenvalue is 1, so the true residual ‖f − A u‖ bounds u's error,
// and the walls are insulated, so Σ u must equal Σ f.

#include <string>

#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// What one pass over a step's solution finds.
struct Audit {
  /// ‖f − A u‖.
  double residual;
  /// ‖u‖.
  double norm;
  /// Σ (u − f) / Σ f.
  double heat_gained;
  /// ‖u − A u‖, with which the next step starts.
  double next_residual;
};

/// Judges audits by a case's tolerance.
class Auditor {
public:
  /// `uniform_norm` is ‖u‖ with the heat spread evenly, which is the least that it can be.
  Auditor(const Settings& settings, double uniform_norm);

  /// `last` is the step's solve, or else its latest restart.
  [[nodiscard]] bool accepts(const Audit& audit, const Solve& last, double first_residual) const;
  /// The error, in its own measure, below which CG or Jacobi leaves a u that is well acceptable.
  [[nodiscard]] double safe_target(double first_residual) const;

  /// Why an audit is not accepted.
  static std::string complaint(const Audit& audit, double first_residual);
  /// What would help a solve that has reached the limit, with so many steps still to make.
  [[nodiscard]] std::string advice_at_limit(const Solve& solve, const Audit& audit,
                                            double steps_left) const;

private:
  [[nodiscard]] double error_bound(const Audit& audit, const Solve& last) const;
  /// The most by which CG's residual can exceed its measure of the error.
  [[nodiscard]] double understatement() const;
  /// The most that rounding can leave of a residual.
  [[nodiscard]] double rounding_floor(const Audit& audit) const;

  SolverSettings solver_;
  double diagonal_;
  double uniform_norm_;
  double allowance_;
};

}  // namespace miniapp::tealeaf

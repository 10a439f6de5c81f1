#pragma once

// The audit is an a posteriori check of each solve. TeaLeaf's stopping rules compare a recursively
// updated or preconditioned residual with the first, which on a stiff system is far larger than the
// field, so they can accept a wrong u. The audit tests two facts that hold for any solver. A's
// least eigenvalue is 1, so the true residual ‖f − A u‖ bounds the error of u; and the boundary is
// insulated, so Σ u must equal Σ f.

#include <string>

#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// One pass over a step's solution yields these norms.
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
  /// Returns a target, in the error measure of CG or Jacobi, that passes the audit with a margin.
  [[nodiscard]] double safe_target(double first_residual) const;

  /// Explains to the user why an audit is not accepted.
  static std::string complaint(const Audit& audit, double first_residual);
  /// Advises on a solve that has reached the iteration limit with `steps_left` still to make.
  [[nodiscard]] std::string advice_at_limit(const Solve& solve, const Audit& audit,
                                            double steps_left) const;

private:
  [[nodiscard]] double error_bound(const Audit& audit, const Solve& last) const;
  /// Bounds the factor by which ‖r‖ can exceed CG's measure of the error, √⟨r, M⁻¹r⟩.
  [[nodiscard]] double understatement() const;
  /// Bounds the residual that rounding alone can cause.
  [[nodiscard]] double rounding_floor(const Audit& audit) const;

  SolverSettings solver_;
  /// Whether the error measure is the root of the iterates' change, as Jacobi's is in 2-D.
  bool measures_change_;
  double diagonal_;
  double uniform_norm_;
  double allowance_;
};

}  // namespace miniapp::tealeaf

#pragma once

#include <memory>

#include "tealeaf/solvers/solve.hpp"
#include "tealeaf/solvers/system.hpp"

namespace miniapp::tealeaf {

/// A step's solve, and what its audit made of it.
struct Outcome {
  Solve solve;
  Audit audit{};
  bool is_accepted = false;
  /// The passes that were made after the tolerance had been met.
  Index added_passes = 0;
  /// The length that Chebyshev has predicted, if it ran.
  Index predicted_passes = 0;
};

/// Solves each step's system with the methods that the case asks for.
template <int D>
class Solver {
public:
  static int halo(const SolverSettings& settings);
  /// Returns the memory that the solver needs beyond the system's own.
  static double bytes_per_cell(const Settings& settings);

  /// The system must be in its initial state.
  Solver(const Settings& settings, System<D>& system);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Takes the system's u as f and as the first guess, and leaves the solution there.
  Outcome solve();
  [[nodiscard]] const Auditor& auditor() const { return auditor_; }

  void restore(const Spectrum& spectrum) { spectrum_ = spectrum; }

private:
  void run_both(const StoppingCriterion& criterion, Solve& solve);
  Audit audit();
  [[nodiscard]] bool needs_restart(const Outcome& outcome) const;
  void restart(Outcome& outcome);

  SolverSettings settings_;
  System<D>& system_;
  /// Σ u, which no step changes.
  double heat_;
  /// A solve works on u times this power of two, which is 1 unless its squares would underflow.
  double scaling_;
  Auditor auditor_;
  /// The spectrum is estimated once in a run, from the CG passes before the first switchover.
  Spectrum spectrum_;
  Index predicted_passes_ = 0;
  std::unique_ptr<Iteration> first_;
  /// Chebyshev or PPCG, which take over from CG.
  std::unique_ptr<Iteration> second_;
};

}  // namespace miniapp::tealeaf

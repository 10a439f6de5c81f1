#pragma once

#include <memory>

#include "physics/tealeaf/solve.hpp"
#include "physics/tealeaf/system.hpp"

namespace miniapp::tealeaf {

/// Solves each step's system with the methods that the case asks for.
class Solver {
public:
  static int halo(const SolverSettings& settings);
  /// Beyond the system's own.
  static double bytes_per_cell(const Settings& settings);

  Solver(const SolverSettings& settings, System& system);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Takes the system's u as f and as the first guess, and leaves the solution there.
  Solve solve();

  void restore(const Spectrum& spectrum) { spectrum_ = spectrum; }

private:
  void run_both(const Goal& goal, Solve& solve);

  SolverSettings settings_;
  System& system_;
  /// Allocated only for those that need f after u has changed.
  Field<double> f_;
  /// Estimated once in a run, from the CG passes before the first hand-over.
  Spectrum spectrum_;
  std::unique_ptr<Iteration> first_;
  /// Chebyshev or PPCG, which take over from CG.
  std::unique_ptr<Iteration> second_;
};

}  // namespace miniapp::tealeaf

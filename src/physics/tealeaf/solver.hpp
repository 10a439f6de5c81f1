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

  /// Takes the system's u as f and as the first guess, and leaves the solution there.
  Solve solve();

private:
  SolverSettings settings_;
  System& system_;
  std::unique_ptr<Iteration> first_;
};

}  // namespace miniapp::tealeaf

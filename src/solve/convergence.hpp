#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp::solve {

/// A method stops at convergence, at a NaN, at the iteration limit, or to switch over to another.
struct StoppingCriterion {
  [[nodiscard]] constexpr bool is_met(double error) const { return error < target || error == 0; }
  [[nodiscard]] constexpr bool switches_over(Index pass, double error) const {
    return pass >= switch_after && error <= switch_below;
  }
  [[nodiscard]] constexpr bool ends_after(Index pass, double error) const {
    const bool is_finite = error <= std::numeric_limits<double>::max();
    return is_met(error) || !is_finite || pass >= limit || switches_over(pass, error);
  }

  double target;
  Index limit;
  Index switch_after = std::numeric_limits<Index>::max();
  double switch_below = 0;
};

/// The step length and the weight of the old direction that a pass of CG arrives at.
struct CgCoefficients {
  double alpha;
  double beta;
};

/// Bounds on the eigenvalues of the preconditioned matrix.
struct Spectrum {
  [[nodiscard]] bool is_known() const { return least > 0; }

  double least = 0;
  double greatest = 0;
};

/// Records the course of one solve.
struct Convergence {
  struct Test {
    Index pass;
    double error;
  };

  struct Switchover {
    Test test;
    Spectrum spectrum;
  };

  /// Counts a pass that has measured its error.
  void record(double measured) { tests.push_back({++passes, measured}); }

  [[nodiscard]] double error() const { return tests.back().error; }
  [[nodiscard]] double first_residual() const { return tests.front().error; }
  [[nodiscard]] double relative(double norm) const {
    return norm == 0 ? 0 : norm / first_residual();
  }
  /// TeaLeaf's count leaves out the pass that converges.
  [[nodiscard]] Index iterations() const { return converged && passes > 0 ? passes - 1 : passes; }

  Index passes = 0;
  Index inner_steps = 0;
  bool converged = false;
  /// The first is that of the starting guess, as pass 0.
  std::vector<Test> tests;
  std::vector<CgCoefficients> coefficients;
  /// Tells where CG switched over to Chebyshev or PPCG, if it did.
  std::optional<Switchover> switchover;
};

/// An iterative method improves the system's u until its criterion stops it, and records its
/// passes.
class Iteration {
public:
  Iteration() = default;
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  virtual ~Iteration() = default;

  virtual void run(const StoppingCriterion& criterion, Convergence& solve) = 0;
};

}  // namespace miniapp::solve

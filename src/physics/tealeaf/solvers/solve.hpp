#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

/// When a method stops: at convergence, at NaN, at the limit, or to hand over to another.
struct Goal {
  [[nodiscard]] constexpr bool is_met(double error) const { return error < target || error == 0; }
  [[nodiscard]] constexpr bool hands_over(Index pass, double error) const {
    return pass >= hand_over_after && error <= hand_over_below;
  }
  [[nodiscard]] constexpr bool ends_after(Index pass, double error) const {
    const bool is_finite = error <= std::numeric_limits<double>::max();
    return is_met(error) || !is_finite || pass >= limit || hands_over(pass, error);
  }

  double target;
  Index limit;
  Index hand_over_after = std::numeric_limits<Index>::max();
  double hand_over_below = 0;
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

/// The course of one step's solve.
struct Solve {
  struct Test {
    Index pass;
    double error;
  };

  struct HandOver {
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
  /// As TeaLeaf counts: the pass that converges is left out.
  [[nodiscard]] Index iterations() const { return converged && passes > 0 ? passes - 1 : passes; }

  Index passes = 0;
  Index inner_steps = 0;
  bool converged = false;
  /// The first is that of the starting guess, as pass 0.
  std::vector<Test> tests;
  std::vector<CgCoefficients> coefficients;
  /// Where CG handed over to Chebyshev or PPCG.
  std::optional<HandOver> hand_over;
};

/// Something that improves the system's u until the goal ends it, and records its passes.
class Iteration {
public:
  Iteration() = default;
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  virtual ~Iteration() = default;

  virtual void run(const Goal& goal, Solve& solve) = 0;
};

}  // namespace miniapp::tealeaf

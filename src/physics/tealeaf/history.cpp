#include "tealeaf/history.hpp"

#include <algorithm>
#include <numeric>

namespace miniapp::tealeaf {

double History::bytes(const Settings& settings) {
  // In the benchmarks, a step takes 13 convergence tests with multigrid and 20 √κ with CG, where
  // the greatest diagonal stands for the condition number κ. Jacobi's count grows as κ itself.
  const SolverSettings& solver = settings.solver;
  const double diagonal = settings.greatest_diagonal;
  double tests = 20 * (solver.method == Method::jacobi ? diagonal : std::sqrt(diagonal));
  if (solver.preconditioning == Preconditioning::multigrid) tests = 13;
  tests = settings.steps() * std::min(tests, static_cast<double>(solver.max_iterations));
  return sizeof(double) * (2 * settings.steps() + 3 * std::min<double>(tests, most_tests));
}

void History::add(const Solve& solve) {
  iterations_.push_back(solve.iterations());
  inner_iterations_.push_back(solve.inner_steps);
  if (solve.switchover) {
    spectrum_ = {solve.switchover->spectrum.least, solve.switchover->spectrum.greatest};
  }
  for (const Solve::Test& test : solve.tests) {
    if (residuals_.size() == most_tests) break;
    test_steps_.push_back(steps());
    test_passes_.push_back(test.pass);
    residuals_.push_back(test.error);
  }
}

Index History::iterations() const { return std::reduce(iterations_.begin(), iterations_.end()); }

Index History::inner_iterations() const {
  return std::reduce(inner_iterations_.begin(), inner_iterations_.end());
}

std::vector<Variable> History::variables(bool is_root) {
  const Axis step = Axis::uniform("step", "1", steps(), 0.5, 1);
  const Axis test = Axis::counting("test", std::ssize(residuals_));
  const auto list = [&](const char* name, const char* description, const Axis& axis, auto& values) {
    return Variable{name,
                    "1",
                    description,
                    {axis},
                    Slab::replicated(values, is_root),
                    Variable::result | Variable::checkpoint};
  };
  return {list("iterations", "Iterations of each step's solve", step, iterations_),
          list("inner_iterations", "PPCG's inner steps in each solve", step, inner_iterations_),
          list("residual", "The error measure at each convergence test", test, residuals_),
          list("residual_step", "The step of each test", test, test_steps_),
          list("residual_pass", "The pass of each test; 0 for the first guess", test, test_passes_),
          list("spectrum", "Least and greatest eigenvalue, if estimated",
               Axis::counting("bound", 2), spectrum_)};
}

void History::restore(const SavedState& saved) {
  iterations_ = saved.read_list<Index>("iterations");
  inner_iterations_ = saved.read_list<Index>("inner_iterations");
  residuals_ = saved.read_list<double>("residual");
  test_steps_ = saved.read_list<Index>("residual_step");
  test_passes_ = saved.read_list<Index>("residual_pass");
  spectrum_ = saved.read_list<double>("spectrum");
}

}  // namespace miniapp::tealeaf

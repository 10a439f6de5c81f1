#pragma once

#include <vector>

#include <miniapp/plugin.hpp>

#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// Keeps the convergence history of a run, for the result file and for checkpoints.
class History {
public:
  /// Estimates the memory that the history of this case will take.
  static double bytes(const Settings& settings);

  void add(const Solve& solve);

  [[nodiscard]] Index steps() const { return std::ssize(iterations_); }
  [[nodiscard]] Index iterations() const;
  [[nodiscard]] Index inner_iterations() const;
  [[nodiscard]] Spectrum spectrum() const { return {spectrum_[0], spectrum_[1]}; }

  std::vector<Variable> variables(bool is_root);
  void restore(const SavedState& saved);

private:
  /// Every rank holds the history, so it must not grow without end.
  static constexpr std::size_t most_tests = 1'000'000;

  std::vector<Index> iterations_;
  std::vector<Index> inner_iterations_;
  std::vector<Index> test_steps_;
  std::vector<Index> test_passes_;
  std::vector<double> residuals_;
  std::vector<double> spectrum_{0, 0};
};

}  // namespace miniapp::tealeaf

#pragma once

#include <span>
#include <vector>

#include <miniapp/convergence.hpp>
#include <miniapp/plugin.hpp>

#include "heat/case.hpp"

namespace miniapp::heat {

/// Keeps a row of figures for the initial state and for each step, on every rank.
class Logbook {
public:
  static double bytes_per_row(const Case& problem);

  explicit Logbook(const Case& problem) : case_(problem), flows_(problem.side_count()) {}

  void add(double time, Index iterations, double residual, std::span<const double> flows);
  /// A steady state has no history but that of its one solve.
  void add_course(const solve::Convergence& course);

  [[nodiscard]] Index steps() const { return std::ssize(times_) - 1; }
  [[nodiscard]] double time() const { return times_.back(); }
  [[nodiscard]] Index iterations() const;
  [[nodiscard]] double residual() const { return residuals_.back(); }
  /// Returns the last flow into the domain through a side, and its integral over time.
  [[nodiscard]] double flow(int side) const { return flows_.at(side).back(); }
  [[nodiscard]] double heat(int side) const;

  [[nodiscard]] Axis time_axis() const;
  /// Returns the files that hold a series over that axis.
  [[nodiscard]] unsigned uses_of_series() const;
  std::vector<Variable> variables(bool is_root);
  void restore(const SavedState& saved);

private:
  const Case& case_;
  std::vector<double> times_;
  std::vector<Index> iterations_;
  std::vector<double> residuals_;
  std::vector<std::vector<double>> flows_;
  std::vector<double> course_;
};

}  // namespace miniapp::heat

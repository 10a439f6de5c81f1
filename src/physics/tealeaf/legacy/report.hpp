#pragma once

#include <fstream>
#include <optional>
#include <string>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "tealeaf/field_summary.hpp"
#include "tealeaf/legacy/test_problem.hpp"
#include "tealeaf/settings.hpp"
#include "tealeaf/solvers/solve.hpp"

namespace miniapp::tealeaf {

/// tea.out, with the lines that scripts look for in TeaLeaf's. It grows as the run goes, and a
/// resumed run adds to it. All ranks make every call.
class Report {
public:
  /// Throws if the file cannot be written, or if a running job is writing it. An earlier run's file
  /// stays as it is until `open`.
  Report(const Settings& settings, Communicator comm);

  [[nodiscard]] bool needs_opening() const { return settings_.report.is_wanted && !is_open_; }
  [[nodiscard]] bool wants_summary(Index step) const;

  void open(Index steps_made, const FieldSummary& sums);
  void begin_step(Index step, double time);
  void end_step(const Solve& solve, double true_residual, Index predicted_passes);
  /// Writes a warning to standard error, and to the file beside the step that it concerns.
  void warn(const std::string& message);
  void add_summary(Index step, const FieldSummary& sums);
  void close(Index step, const FieldSummary& sums, const std::optional<Check>& check);

private:
  void open_file(std::ios::openmode mode);
  void close_file();
  /// The root calls this straight after an operation on the file, while errno still holds.
  void require_success() const;
  void write(const std::string& lines);
  /// Writes to the file and to standard error.
  void announce(const std::string& lines);
  [[nodiscard]] std::string describe(const Solve& solve, double true_residual,
                                     Index predicted_passes) const;

  const Settings& settings_;
  Communicator comm_;
  /// Keeps other jobs from writing the same file. Only the root has it.
  std::optional<io::Claim> claim_;
  std::ofstream file_;
  bool is_open_ = false;
  Stopwatch run_clock_;
  Stopwatch step_clock_;
  Index steps_ = 0;
  Index allreduces_before_step_ = 0;
  double first_step_seconds_ = 0;
  double first_step_overhead_ = 0;
  double solve_seconds_ = 0;
};

}  // namespace miniapp::tealeaf

#pragma once

#include <memory>
#include <optional>

#include "miniapp/detail/app/output/output.hpp"
#include "miniapp/detail/app/run/layout.hpp"
#include "miniapp/detail/app/run/measuring.hpp"
#include "miniapp/detail/app/run/stepping.hpp"
#include "miniapp/detail/io/hdf5/checkpoint.hpp"
#include "miniapp/run.hpp"

namespace miniapp::app {

/// Takes a case from its set-up to its summary, on the ranks of `this_run()`. `Run` is its public
/// face, and makes the run's context active around every call.
class Execution {
public:
  /// Reads the case and sets it up, or resumes it. Collective, as are `advance` and `conclude`.
  Execution(const CommandLine& command, RunOptions options);

  Index advance(Index steps);
  /// Writes the result, unless the run has stopped, and the summary. A second call does nothing.
  void conclude();
  /// Puts the error into the summary. It does not communicate, since this rank may be alone.
  void record_failure(const std::exception& error);

  [[nodiscard]] bool finished() const { return summary_.stopped_by || simulation_->finished(); }
  [[nodiscard]] Simulation& simulation() { return *simulation_; }
  [[nodiscard]] const io::Summary& summary() const { return summary_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return case_.output_folder; }

private:
  Decomposition3 place_on_ranks();
  void set_up(std::unique_ptr<io::Checkpoint> checkpoint);

  Communicator comm_;
  RunOptions options_;
  Case case_;
  io::Summary summary_;
  Decomposition3 mesh_;
  Inputs inputs_;
  Output output_;
  std::unique_ptr<Simulation> simulation_;
  std::optional<Stepper> stepper_;
  std::optional<JobEnergy> energy_;
};

}  // namespace miniapp::app

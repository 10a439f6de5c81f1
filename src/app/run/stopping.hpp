#pragma once

#include <limits>
#include <optional>
#include <string>

#include "miniapp/detail/core/case/parameters.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/run.hpp"

namespace miniapp::app {

/// Decides when an unfinished run stops with a checkpoint.
class StopRule {
public:
  StopRule(const Parameters& parameters, const RunOptions& options, Index first_step);

  /// Steps from this one to `run.stop_after`.
  [[nodiscard]] Index steps_to_stop(Index step) const;
  /// Why to stop now, if the next steps and the files after them may take this long. Collective,
  /// and the same on all ranks.
  [[nodiscard]] std::optional<std::string> reason(const Communicator& comm, Index step,
                                                  double seconds_needed) const;
  /// Seconds from the program's start to the nearest limit; infinite without one.
  [[nodiscard]] double time_limit() const { return time_limit_; }

private:
  RunOptions options_;
  Index last_step_ = std::numeric_limits<Index>::max();
  double time_limit_ = std::numeric_limits<double>::infinity();
  bool limit_is_the_jobs_ = false;
};

}  // namespace miniapp::app

#include "miniapp/detail/app/run/stopping.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::app {
namespace {

std::optional<double> seconds_left_in_job() {
  const char* variable = std::getenv("SLURM_JOB_END_TIME");
  const double end = variable != nullptr ? parse_real(variable).value_or(0) : 0;
  if (!(end > 0)) return std::nullopt;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return end - std::chrono::duration<double>(now).count();
}

}  // namespace

StopRule::StopRule(const Parameters& parameters, const RunOptions& options, Index first_step)
    : options_(options) {
  // A step that has been passed no longer counts, so the same case can be resumed.
  if (parameters.has("run.stop_after") && parameters.integer("run.stop_after") > first_step) {
    last_step_ = parameters.integer("run.stop_after");
  }
  if (parameters.has("run.wall_limit")) time_limit_ = parameters.real("run.wall_limit");
  if (const auto left = seconds_left_in_job();
      left && options.since_start.seconds() + *left < time_limit_) {
    time_limit_ = options.since_start.seconds() + *left;
    limit_is_the_jobs_ = true;
  }
}

Index StopRule::steps_to_stop(Index step) const { return last_step_ - step; }

std::optional<std::string> StopRule::reason(const Communicator& comm, Index step,
                                            double seconds_needed) const {
  if (step >= last_step_) return "run.stop_after";
  // The margin is for the launcher's start and end, which our clock does not see.
  const double margin = std::clamp(0.1 * time_limit_, 0.5, 30.0);
  const bool late = options_.since_start.seconds() + seconds_needed + margin > time_limit_;
  const std::array<std::string_view, 4> reasons{"", "run.wall_limit", "SLURM_JOB_END_TIME",
                                                options_.stop_reason};
  int mine = 0;
  if (late) mine = limit_is_the_jobs_ ? 2 : 1;
  if (options_.should_stop && options_.should_stop()) mine = 3;
  const auto agreed = static_cast<std::size_t>(comm.max(mine));
  return agreed > 0 ? std::optional<std::string>(reasons.at(agreed)) : std::nullopt;
}

}  // namespace miniapp::app

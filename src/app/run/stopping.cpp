#include "miniapp/detail/app/run/stopping.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp::app {
namespace {

std::atomic<bool> signalled{false};

std::optional<double> seconds_left_in_job() {
  const char* variable = std::getenv("SLURM_JOB_END_TIME");
  const double end = variable != nullptr ? parse_real(variable).value_or(0) : 0;
  if (!(end > 0)) return std::nullopt;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return end - std::chrono::duration<double>(now).count();
}

}  // namespace

void handle_signals() {
  std::signal(SIGUSR1, [](int /*signal*/) { signalled = true; });
  std::signal(SIGXFSZ, SIG_IGN);
}

StopRule::StopRule(const Parameters& parameters, const Stopwatch& since_start, Index first_step)
    : since_start_(since_start) {
  // A step that has been passed no longer counts, so the same case can be resumed.
  if (parameters.has("run.stop_after") && parameters.integer("run.stop_after") > first_step) {
    last_step_ = parameters.integer("run.stop_after");
  }
  if (parameters.has("run.wall_limit")) time_limit_ = parameters.real("run.wall_limit");
  if (const auto left = seconds_left_in_job();
      left && since_start.seconds() + *left < time_limit_) {
    time_limit_ = since_start.seconds() + *left;
    limit_is_the_jobs_ = true;
  }
}

Index StopRule::steps_to_stop(Index step) const { return last_step_ - step; }

std::optional<std::string> StopRule::reason(const Communicator& comm, Index step,
                                            double seconds_needed) const {
  if (step >= last_step_) return "run.stop_after";
  // For the launcher's start and end, which our clock does not see.
  const double margin = std::clamp(0.1 * time_limit_, 0.5, 30.0);
  const bool late = since_start_.seconds() + seconds_needed + margin > time_limit_;
  constexpr std::array reasons{"", "run.wall_limit", "SLURM_JOB_END_TIME", "SIGUSR1"};
  int mine = 0;
  if (late) mine = limit_is_the_jobs_ ? 2 : 1;
  if (signalled) mine = 3;
  const auto agreed = static_cast<std::size_t>(comm.max(mine));
  return agreed > 0 ? std::optional<std::string>(reasons.at(agreed)) : std::nullopt;
}

}  // namespace miniapp::app

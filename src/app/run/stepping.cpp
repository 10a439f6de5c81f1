#include "miniapp/detail/app/run/stepping.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "miniapp/detail/app/program/progress.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::app {
namespace {

/// Until a checkpoint has been timed, the disk is taken to be slow, but never so slow that a large
/// run gets nothing done.
double guess_checkpoint_seconds(Simulation& simulation, double time_limit,
                                const Communicator& comm) {
  if (!comm.any(std::isfinite(time_limit))) return 0;
  double bytes = 0;
  for (const Variable& variable : variables_for(simulation, Variable::checkpoint)) {
    bytes += static_cast<double>(variable.slab.cells().cells() * variable.slab.element_bytes());
  }
  constexpr double slow_bytes_per_second = 100e6;
  return std::min(comm.sum(bytes) / slow_bytes_per_second, 0.1 * time_limit);
}

}  // namespace

Stepper::Stepper(Simulation& simulation, Index stride, StopRule rule, Output& output,
                 Communicator comm)
    : simulation_(simulation),
      rule_(std::move(rule)),
      output_(output),
      comm_(std::move(comm)),
      stride_(stride),
      batch_steps_(stride),
      guessed_checkpoint_seconds_(guess_checkpoint_seconds(simulation, rule_.time_limit(), comm_)) {
}

Index Stepper::make_batch(Index most) {
  constexpr double shortest_seconds = 0.05;
  constexpr Index growth = 8;
  const Timed timed("loop");
  const Stopwatch watch;
  const Index made = simulation_.advance(std::min(batch_steps_, most));
  device::fence();
  // Waiting for the slowest rank is part of the loop, also for work that never communicates.
  const double seconds = comm_.max(watch.seconds());
  if (made == batch_steps_ && seconds < shortest_seconds) batch_steps_ *= growth;
  if (seconds > 2 * growth * shortest_seconds)
    batch_steps_ = std::max(stride_, batch_steps_ / growth);
  longest_batch_seconds_ = std::max(longest_batch_seconds_, seconds);
  return made;
}

std::optional<std::string> Stepper::advance(Index most, Index& step) {
  Progress progress(simulation_.fraction_done());
  for (const Index first = step; step - first < most;) {
    step += make_batch(
        std::min({most - (step - first), output_.steps_to_next_file(), rule_.steps_to_stop(step)}));
    output_.write_what_is_due(simulation_);
    if (simulation_.finished()) break;
    // The time counts twice, since a snapshot may fall due before the checkpoint.
    const double writing = 2 * output_.checkpoint_seconds().value_or(guessed_checkpoint_seconds_);
    // The next batch may well be longer than any so far.
    if (auto reason = rule_.reason(comm_, step, 1.5 * longest_batch_seconds_ + writing)) {
      output_.write_checkpoint(simulation_);
      return reason;
    }
    progress.update(step, simulation_.fraction_done());
  }
  return std::nullopt;
}

}  // namespace miniapp::app

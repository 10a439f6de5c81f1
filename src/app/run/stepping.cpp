#include "miniapp/detail/app/run/stepping.hpp"

#include <algorithm>
#include <cmath>

#include "miniapp/detail/app/program/progress.hpp"
#include "miniapp/detail/core/runtime/device.hpp"

namespace miniapp::app {
namespace {

/// Steps come in batches: long enough to keep the device busy, short enough to stop in good time.
class Batches {
public:
  explicit Batches(Index stride) : stride_(stride), steps_(stride) {}

  /// Returns the number of steps made.
  Index advance(Simulation& simulation, Index most, const Communicator& comm) {
    const Timed timed("loop");
    const Stopwatch watch;
    const Index made = simulation.advance(std::min(steps_, most));
    device::fence();
    // Waiting for the slowest rank is part of the loop, also for work that never communicates.
    const double seconds = comm.max(watch.seconds());
    if (made == steps_ && seconds < shortest_seconds) steps_ *= growth;
    if (seconds > 2 * growth * shortest_seconds) steps_ = std::max(stride_, steps_ / growth);
    longest_seconds_ = std::max(longest_seconds_, seconds);
    return made;
  }

  /// A generous guess for the next batch.
  [[nodiscard]] double seconds_for_next() const { return 1.5 * longest_seconds_; }

private:
  static constexpr double shortest_seconds = 0.05;
  static constexpr Index growth = 8;

  Index stride_;
  Index steps_;
  double longest_seconds_ = 0;
};

/// Until one has been timed: a slow disk, but never so slow that a large run gets nothing done.
double guess_checkpoint_seconds(Simulation& simulation, double time_limit,
                                const Communicator& comm) {
  if (!comm.any(std::isfinite(time_limit))) return 0;
  double bytes = 0;
  for (const Variable& variable : variables_for(simulation, Variable::checkpoint)) {
    bytes += static_cast<double>(variable.slab.box.cells() * variable.slab.element_bytes());
  }
  constexpr double slow_bytes_per_second = 100e6;
  return std::min(comm.sum(bytes) / slow_bytes_per_second, 0.1 * time_limit);
}

}  // namespace

std::optional<std::string> make_steps(Simulation& simulation, Index stride, const StopRule& rule,
                                      Output& output, const Communicator& comm, Index& step) {
  Batches batches(stride);
  Progress progress(simulation.fraction_done());
  const double guess = guess_checkpoint_seconds(simulation, rule.time_limit(), comm);
  while (!simulation.finished()) {
    const Index most = std::min(output.steps_to_next_file(), rule.steps_to_stop(step));
    step += batches.advance(simulation, most, comm);
    output.write_what_is_due(simulation);
    if (simulation.finished()) break;
    // Twice, since a snapshot may fall due before the checkpoint.
    const double writing = 2 * output.checkpoint_seconds().value_or(guess);
    if (auto reason = rule.reason(comm, step, batches.seconds_for_next() + writing)) {
      output.write_checkpoint(simulation);
      return reason;
    }
    progress.update(step, simulation.fraction_done());
  }
  return std::nullopt;
}

}  // namespace miniapp::app

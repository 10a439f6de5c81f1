#pragma once

#include <optional>
#include <string>

#include "miniapp/detail/app/output/output.hpp"
#include "miniapp/detail/app/run/stopping.hpp"

namespace miniapp::app {

/// The time loop. Its steps come in batches that are long enough to keep the device busy, and short
/// enough to stop in good time. Every call is collective.
class Stepper {
public:
  Stepper(Simulation& simulation, Index stride, StopRule rule, Output& output, Communicator comm);

  /// Makes at most so many steps, counting them in `step`, and writes the files that fall due.
  /// Returns why the run has stopped with a checkpoint, if it has.
  std::optional<std::string> advance(Index most, Index& step);

private:
  /// Returns the number of steps made.
  Index make_batch(Index most);

  Simulation& simulation_;
  StopRule rule_;
  Output& output_;
  Communicator comm_;
  Index stride_;
  Index batch_steps_;
  double longest_batch_seconds_ = 0;
  double guessed_checkpoint_seconds_;
};

}  // namespace miniapp::app

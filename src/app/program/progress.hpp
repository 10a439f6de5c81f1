#pragma once

#include <string>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::app {

/// Shows how far a long run has come: a bar on a terminal, a line now and then in a log.
class Progress {
public:
  /// A resumed run does not start from 0.
  explicit Progress(double fraction_at_start);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(Index step, double fraction_done);

private:
  double fraction_at_start_;
  bool on_terminal_;
  Stopwatch watch_;
  double next_update_;
};

/// For example "45 s", "3 min 20 s" or "2 h 05 min".
std::string format_duration(double seconds);

}  // namespace miniapp::app

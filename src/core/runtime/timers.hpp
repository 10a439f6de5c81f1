#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

class Stopwatch {
public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Times its scope and opens a Kokkos profiling region of the same name. Timers nest:
/// "halo" inside "loop" is reported as "loop/halo". It does not wait for the device.
class Timed {
public:
  explicit Timed(std::string_view name);
  ~Timed();
  Timed(const Timed&) = delete;
  Timed& operator=(const Timed&) = delete;

private:
  std::size_t outer_length_;
  Stopwatch watch_;
};

struct TimerReading {
  double seconds = 0;
  Index calls = 0;
};

/// The full name of the innermost timer that is running; empty if none is.
const std::string& open_timers();
/// Adds time that was measured otherwise, to the timer of this name within the scope.
void add_to_timer(const std::string& scope, std::string_view name, const TimerReading& more);

/// The full names of this rank's timers, sorted.
std::vector<std::string> timer_names();
TimerReading read_timer(const std::string& name);

/// What this rank has moved, for the run summary.
struct Traffic {
  double memory_bytes = 0;  ///< Modelled: each field of a kernel read or written once.
  Index halo_messages = 0;
  Index halo_bytes = 0;
  Index allreduces = 0;
  double flops = 0;  ///< Modelled: those of the plain algorithm, without any that are repeated.
  /// In loopback, what the middle rank of `parallel.loopback_split` would have sent.
  Index stand_in_messages = 0;
  Index stand_in_bytes = 0;
};

Traffic& traffic();

}  // namespace miniapp

#pragma once

#include <array>
#include <string>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/halo/transport/stream.hpp"

namespace miniapp::halo {

/// Times rounds of communication where they happen, which on a GPU is in its streams. The part of
/// a round that other work covers goes to the timer "hidden", and the rest to the named one.
class RoundTimer {
public:
  explicit RoundTimer(const char* name) : name_(name) {}
  RoundTimer(const RoundTimer&) = delete;
  RoundTimer& operator=(const RoundTimer&) = delete;
  ~RoundTimer();

  void begin(const ExecutionSpace& stream);
  /// These two enclose the work that overlaps the round, if there is any.
  void begin_cover(const ExecutionSpace& stream);
  void end_cover(const ExecutionSpace& stream);
  void end(const ExecutionSpace& stream);

private:
  /// Events slow a GPU's stream, so one round stands for this many. A prime number does not keep
  /// step with the solvers' cycles.
  static constexpr Index rounds_in_sample = on_gpu ? 17 : 1;
  /// The first rounds may have to make connections, and stand only for themselves.
  static constexpr Index first_rounds = 2;

  struct Sample {
    Event began{Event::Use::timing};
    Event cover_began{Event::Use::timing};
    Event cover_ended{Event::Use::timing};
    Event ended{Event::Use::timing};
    bool is_covered = false;
    Index rounds = 0;
    /// The timers that were open.
    std::string scope;
  };

  void report(Sample& sample) const;

  const char* name_;
  /// A sample is read when its place is needed again, long after the device has passed it.
  std::array<Sample, on_gpu ? 8 : 1> samples_;
  std::size_t newest_ = 0;
  Index rounds_ = 0;
  bool is_sampling_ = false;
};

}  // namespace miniapp::halo

#pragma once

// Streams and events. On a CPU all work is done when its call returns, and an event is a time.

#include <chrono>
#include <memory>

#include "miniapp/detail/core/runtime/backend.hpp"

namespace miniapp::halo {

/// The runtime's own handle of a stream: a cudaStream_t or a hipStream_t.
void* native_handle(const ExecutionSpace& stream);

/// A stream beside the run's. Its kernels get the next multiprocessors that fall free.
class PriorityStream {
public:
  PriorityStream();
  [[nodiscard]] const ExecutionSpace& space() const { return space_; }

private:
  std::shared_ptr<void> handle_;
  ExecutionSpace space_;
};

/// A point in a stream.
class Event {
public:
  /// A timed event delays its stream by a microsecond or so.
  enum class Use { ordering, timing };

  explicit Event(Use use = Use::ordering) : use_(use) {}

  void record(const ExecutionSpace& stream);
  /// Work that is queued in this stream from now on waits for the event. The host does not.
  void hold_back(const ExecutionSpace& stream) const;
  /// The host waits.
  void wait() const;
  /// Both are for timing, and have happened.
  [[nodiscard]] double seconds_after(const Event& earlier) const;

private:
  [[maybe_unused]] Use use_;
  /// It is made when it is first recorded, since many events never are.
  std::shared_ptr<void> handle_;
  [[maybe_unused]] std::chrono::steady_clock::time_point time_;
};

}  // namespace miniapp::halo

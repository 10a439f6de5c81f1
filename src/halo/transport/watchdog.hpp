#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp::halo {

/// Ends the rank when its main thread may be waiting for messages that will never come. While it
/// lives, it asks `complaint` at each interval; an answer that is not empty is the error.
class Watchdog {
public:
  Watchdog(int rank, std::chrono::milliseconds interval, std::function<std::string()> complaint)
      : thread_([=, complaint = std::move(complaint)](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any alarm;
          while (!alarm.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
            const std::string error = complaint();
            if (error.empty()) continue;
            fmt::print(stderr, "error: rank {}: {}\n", rank, error);
            std::_Exit(static_cast<int>(ExitStatus::run_failed));
          }
        }) {}

private:
  std::jthread thread_;
};

}  // namespace miniapp::halo

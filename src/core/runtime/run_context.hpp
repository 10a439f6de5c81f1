#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp {

struct FieldPool;

namespace halo {
struct Round;
}

/// Everything that belongs to one run but not to its plug-in. Runs in one process share none of it.
struct RunContext {
  struct Console {
    bool is_root = true;
    bool quiet = false;
    std::string status;
    int output_error = 0;  ///< The error number of a failed write to standard output.
    /// If set, warnings go here instead of to standard error.
    std::vector<std::string>* warnings = nullptr;
  };

  struct Timers {
    std::map<std::string, TimerReading> readings;
    std::string open_path;
    /// By owner, calls that add the times which are still held in a GPU's events.
    std::map<const void*, std::function<void()>> unreported;
  };

  Communicator comm = Communicator::self();
  /// What `device::make_stream` returned, or null for Kokkos's default instance.
  std::shared_ptr<const void> stream;
  /// The runs that keep the GPU busy together, each in its own stream, including this one.
  int concurrent_runs = 1;
  Console console;
  Timers timers;
  Traffic traffic;

  std::mutex files_read_mutex;
  std::vector<FileRead> files_read;

  /// The offset within a page at which the newest field starts; see FieldLayout.
  std::uintptr_t field_offset = 0;
  FieldPool* field_pool = nullptr;
  /// Rounds that are posted but not yet handed to MPI. All of a run's messengers share the list,
  /// since messages on one communicator must keep one order.
  std::vector<halo::Round*> held_rounds;
};

/// The context that the log, the timers, `traffic`, `files_read` and `run_stream` act on: that of
/// this thread's innermost ActiveRun. A thread with none, such as a plug-in's worker, gets that of
/// the call that began last and is still under way. Outside all runs it is the program's own.
RunContext& this_run();

/// Makes a context this thread's for the length of a scope.
class ActiveRun {
public:
  explicit ActiveRun(RunContext& context);
  ~ActiveRun();
  ActiveRun(const ActiveRun&) = delete;
  ActiveRun& operator=(const ActiveRun&) = delete;

private:
  RunContext* outer_;
};

}  // namespace miniapp

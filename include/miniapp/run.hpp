#pragma once

// Running cases from a program of your own. It needs neither Kokkos's headers nor MPI's.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/plugin/results.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp {

struct RunOptions {
  /// On a GPU, the run's kernels go into a new stream and not into Kokkos's default instance.
  bool own_stream = false;
  /// It is asked between batches of steps. If it is true on any rank, the run stops with a
  /// checkpoint, and gives `stop_reason` as the cause.
  std::function<bool()> should_stop{};
  std::string stop_reason = "the calling program";
  /// `run.wall_limit` and the summary's total time count on this clock.
  Stopwatch since_start{};
};

/// All values of a variable, row after row. A 1-D variable is a single row.
struct GatheredVariable {
  Extent shape;
  std::vector<double> values;
  Index planes = 1;  ///< The size along z; `shape` is that of one plane.

  [[nodiscard]] double operator()(Index x, Index y = 0, Index z = 0) const {
    return values[(z * shape.y + y) * shape.x + x];
  }
};

/// One case on a group of ranks, with its own communicator, stream, timers, log and folder.
///
/// Construction, destruction and every function that is not const are collective. Errors are
/// exceptions. After one from `advance` or `finish` the run is over, unless it is a CheckError.
class Run {
public:
  /// Sets up the case that `miniapp` would run with these arguments, such as
  /// {"tea.yaml", "--output", "out/a"}, on a duplicate of the communicator. MPI must have started.
  /// If Kokkos has not, it starts now and ends in MPI_Finalize.
  Run(const Communicator& comm, const std::vector<std::string>& arguments, RunOptions options = {});
  template <NativeMpiHandle MpiComm>
  Run(MpiComm comm, const std::vector<std::string>& arguments, const RunOptions& options = {})
      : Run(Communicator(comm), arguments, options) {}
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  /// Makes so many steps, or fewer if the run ends or stops, and writes the snapshots and
  /// checkpoints that fall due. Returns how many it has made.
  Index advance(Index steps = 1);
  /// Makes the remaining steps, and writes the result and the summary. A run that has stopped has
  /// no results. The root's are the ones that count. A second call only returns them again.
  Results finish();

  /// Whether no step is left to make, because the case has ended or the run has stopped.
  [[nodiscard]] bool finished() const;
  /// Why the run has stopped with a checkpoint before its end, if it has.
  [[nodiscard]] std::optional<std::string> stopped_by() const;
  /// The steps made so far, with those before a resume.
  [[nodiscard]] Index step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] std::filesystem::path folder() const;

  /// This rank's part of each variable, in place and so perhaps in device memory. It is valid until
  /// the next call that is not const.
  std::vector<Variable> variables();
  /// A copy of a whole variable on the root. The other ranks get only its shape.
  GatheredVariable gather(const std::string& name);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miniapp

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/plugin/results.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/io/measures/rank_times.hpp"

namespace miniapp::io {

/// One figure over all ranks.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;
};

/// What the ranks' timers and counters say at the end of a run.
struct Measurements {
  struct Timer {
    std::string name;
    Spread seconds;
    Index calls = 0;  ///< On the root.
  };

  /// The loop's seconds by what a rank was doing. Waiting for others counts as communication.
  struct Phases {
    Spread compute;
    Spread halo;
    Spread allreduce;
    /// Time in which halos were on their way behind other work. It is part of the three above.
    Spread hidden;
  };

  /// Collective.
  static Measurements gather(const Communicator& comm, double total_seconds);
  /// Zero for a timer that never ran.
  [[nodiscard]] Spread seconds(const std::string& timer_name) const;

  double total_seconds = 0;
  std::vector<Timer> timers;
  Phases loop;
  RankTimes rank_times;  ///< Only the root has them.
  Traffic traffic;       ///< Summed over ranks, but for the all-reduces, which all make together.
  Spread peak_host_bytes;
};

/// What the steps took. A figure is missing unless every node's or every GPU's could be read.
struct Energy {
  double seconds = 0;
  std::optional<double> cpu_joules;
  std::optional<double> gpu_joules;
};

struct FigureOfMerit {
  std::string name;
  double value = 0;  ///< More is better.
  std::string unit;
};

/// The content of summary.json.
struct Summary {
  std::string physics;
  std::string status = "running";
  std::string error{};
  int dimensions = 2;
  Extent3 cells;
  Periodicity3 periodic;
  int halo = 0;
  Split3 split;
  ParallelOptions options;
  std::vector<Placement> placements;
  int threads = 1;
  double planned_bytes_per_rank = 0;
  Index steps = 0;
  std::optional<Index> resumed_from{};
  std::optional<std::string> stopped_by{};
  Results results{};
  std::optional<Measurements> measured{};
  /// The CPUs that the ranks of the first node may use, and that node's cores.
  std::string binding{};
  int cores_on_node = 0;
  std::optional<Energy> energy{};
  std::optional<FigureOfMerit> figure_of_merit{};
};

/// On this rank alone.
void write_summary(const std::filesystem::path& path, const Summary& summary);

/// What a summary tells of an earlier run.
struct EarlierRun {
  std::string status;
  std::optional<std::string> job_id;

  [[nodiscard]] bool is_finished() const { return status == "done" || status == "check_failed"; }
};

/// Nothing if the file is missing, or is not a summary of this program.
std::optional<EarlierRun> read_earlier_run(const std::filesystem::path& summary_file);

}  // namespace miniapp::io

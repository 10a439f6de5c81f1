#pragma once

// All ranks run each probe at the same time, every one on arrays of its own.

#include <functional>
#include <string>
#include <vector>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::bandwidth {

/// Each of its times is that of one run.
struct Timing {
  double seconds = 0;  ///< The mean on the slowest rank.
  /// The runs are timed in a few samples, of which each lasts until the slowest rank has ended it.
  double fastest_sample = 0;
  double slowest_sample = 0;
  std::vector<double> by_rank;
  Index runs = 0;  ///< With the warm-up.
};

struct Reading {
  double amount =
      0;  ///< The bytes that this rank moves in one run, or the operations that it makes.
  Timing timing;
  Index wrong = 0;  ///< The number of this rank's values that fail the check.
};

/// The one-way times of messages between two ranks.
struct Link {
  Index first_rank;
  Index second_rank;
  Index round;
  Index bytes;
  double latency;  ///< The least for 8 bytes.
  double greatest_latency;
  double seconds;  ///< The least for `bytes`.
  Index wrong;
};

struct Bench {
  /// Times at least `repeats` calls, after one that warms up. Collective.
  [[nodiscard]] Timing time(const std::function<void()>& work) const;

  Parameters parameters;
  Decomposition ranks;
};

/// Times b ← a, which moves 16 bytes for each value.
Reading copy(const Bench& bench);
/// Times the STREAM triad a ← b + 3c, which counts as 24 bytes for each value.
Reading triad(const Bench& bench, Index length);

/// These time central differences, which count as one read and two writes for each cell.
Reading direct_gradient(const Bench& bench);
Reading tiled_gradient(const Bench& bench, int padding);

/// Times fused multiply-adds in registers, which count as two operations each.
template <class Real>
Reading multiply_adds(const Bench& bench);

/// Exchanges a row of `values` with the rank on either side, in a ring.
Reading halo_exchange(const Bench& bench, Index values);
/// Sums `values` doubles in host memory over all ranks.
Reading all_reduce(const Bench& bench, Index values);
/// Sends messages in host memory between pairs of N nodes, in ⌈log₂ N⌉ rounds. On a single node the
/// pairs are of ranks. Only the root gets the links.
std::vector<Link> links_between_pairs(const Bench& bench);

}  // namespace miniapp::bandwidth

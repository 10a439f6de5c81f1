#pragma once

// All ranks run each probe at the same time, every one on arrays of its own.

#include <functional>
#include <string>

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::bandwidth {

struct Reading {
  double bytes = 0;    ///< The bytes that this rank moves in one repeat.
  double seconds = 0;  ///< The time of one repeat on the slowest rank.
  Index wrong = 0;     ///< The number of this rank's values that fail the check.
};

struct Bench {
  /// Times `repeats` calls, after one that warms up.
  [[nodiscard]] double seconds_for(const std::function<void()>& work) const {
    work();
    device::fence();
    ranks.comm.barrier();
    const Stopwatch watch;
    const Index repeats = parameters.integer("repeats");
    for (Index k = 0; k < repeats; ++k) work();
    device::fence();
    return ranks.comm.max(watch.seconds() / static_cast<double>(repeats));
  }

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

/// Exchanges a row of `values` with the rank on either side, in a ring.
Reading halo_exchange(const Bench& bench, Index values);
/// Sums `values` doubles in host memory over all ranks.
Reading all_reduce(const Bench& bench, Index values);

}  // namespace miniapp::bandwidth

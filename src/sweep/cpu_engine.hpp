#pragma once

// Cuts a subdomain into tiles that suit a cache, and deals them to the threads.

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "core/device.hpp"
#include "core/loop.hpp"
#include "core/subnormals.hpp"
#include "sweep/cpu_wavefront.hpp"

namespace miniapp::sweep {

template <class Kernel>
class CpuEngine {
  using Real = typename Kernel::Real;

public:
  static constexpr bool runs_ahead = false;
  static constexpr bool wraps_rows = false;
  static constexpr bool works_in_place = Kernel::tuning.cpu_in_place;
  static_assert(!works_in_place || can_work_in_place<Kernel>());
  static constexpr int best_depth = Kernel::tuning.cpu_depth;
  /// A kernel that is tuned to single sweeps may depend on them.
  static constexpr int greatest_depth = best_depth > 1 ? most_depth : 1;

  static constexpr int depth_within(int most, bool /*exact*/) { return most; }

  [[nodiscard]] Cut cut(const Box& region, int depth) const {
    constexpr Index tiles_for_thread = 4;
    const Index strips = ceil_divide<Index>(region.width(), RingLayout<Kernel>::widest_tile(depth));
    const Index threads = std::ssize(workspaces_);
    const Index bands = threads > 1 ? ceil_divide(tiles_for_thread * threads, strips) : 1;
    return {round_up<Index>(ceil_divide(region.width(), strips), block_cells),
            std::min(bands, region.height() / 32)};
  }

  template <class Accumulator>
  void run(const char* name, const Pass<Kernel>& pass, const Work<Accumulator>& work) {
    const CpuSchedule<Kernel>& schedule =
        schedules_.try_emplace(pass.depth, pass.depth).first->second;
    const int sums = pass.depth * Kernel::sums;
    std::fill_n(work.partials, work.count * sums, Accumulator{});
    std::atomic<int> next = 0;
    for_each_index(name, std::ssize(workspaces_), [&](Index thread) {
      [[maybe_unused]] const FlushSubnormals flush;
      Real* workspace = aligned(workspaces_[thread], RingLayout<Kernel>(schedule).elements());
      for (int k = next++; k < work.count; k = next++) {
        const Tile tile = trimmed_tile(pass.kernel, work.tiles[k]);
        if (tile.empty()) continue;
        Wavefront<Kernel, Accumulator>(pass, schedule, tile, workspace, work.partials + k * sums)
            .march();
      }
    });
  }

  /// Ends a pass in place.
  void fetch_borders(const Pass<Kernel>& pass, const Tile* tiles, int count) const {
    constexpr int halo = Schedule<Kernel, 1>(1).halo.widest();
    for_each_index("sweep: borders", count, [&](Index k) { fetch_border(pass, tiles[k], halo); });
  }

private:
  static Real* aligned(std::vector<Real>& storage, std::size_t elements) {
    constexpr std::size_t alignment = 64;
    storage.resize(std::max(storage.size(), elements + alignment));
    void* start = storage.data();
    std::size_t space = storage.size() * sizeof(Real);
    return static_cast<Real*>(std::align(alignment, elements * sizeof(Real), start, space));
  }

  std::map<int, CpuSchedule<Kernel>> schedules_;
  std::vector<std::vector<Real>> workspaces_ =
      std::vector<std::vector<Real>>(device::concurrency());
};

}  // namespace miniapp::sweep

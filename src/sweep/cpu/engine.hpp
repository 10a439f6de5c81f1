#pragma once

// Cuts a subdomain into tiles that suit a cache, and deals them to the threads.

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/sweep/cpu/in_place.hpp"
#include "miniapp/detail/sweep/cpu/wavefront.hpp"
#include "miniapp/detail/sweep/cpu/wavefront3.hpp"

namespace miniapp::sweep {

template <class Kernel>
class CpuEngine {
  using Real = typename Kernel::Real;
  static constexpr int D = Traits<Kernel>::dimensions;

public:
  using OrderFreeSum = ReproducibleSum;
  static constexpr bool runs_ahead = false;
  static constexpr bool wraps_rows = false;
  static constexpr bool works_in_place =
      D == 2 && Kernel::tuning.cpu_in_place && can_work_in_place<Kernel>();
  static constexpr int best_depth = Kernel::tuning.cpu_depth;
  /// A kernel that is tuned to single sweeps may depend on them.
  static constexpr int greatest_depth = best_depth > 1 ? most_depth : 1;

  explicit CpuEngine(int workers = device::concurrency()) : workspaces_(workers) {}

  static constexpr int depth_within(int most, bool /*reproducible*/) { return most; }
  /// One pass is deep enough to make exchanges rare.
  static constexpr int passes_per_exchange(int /*depth*/) { return 1; }
  static constexpr int margin_multiple = tile_alignment;

  [[nodiscard]] Cut cut(const Box& region, int depth) const {
    // A lower tile would spend more on its overlap than on its own rows, at a depth of 16.
    constexpr Index least_rows = 32;
    const Index strips = ceil_divide<Index>(region.width(), RingLayout<Kernel>::widest_tile(depth));
    const Index bands = ceil_divide(fewest_tiles(), strips);
    return {round_up<Index>(ceil_divide(region.width(), strips), block_cells),
            std::min(bands, region.height() / least_rows)};
  }

  [[nodiscard]] Cut3 cut(const Box3& region, int depth) const {
    // A thinner tile would spend more than half as much on its overlap as on its own cells.
    const Index thinnest = std::max(4 * CpuSchedule<Kernel>(depth).halo.widest(), 1);
    const Index strips = ceil_divide<Index>(region.width(), Kernel::tuning.cpu_columns);
    const auto columns = round_up<Index>(ceil_divide(region.width(), strips), block_cells);
    const Index rows = std::max(Kernel::tuning.cpu_plane_cells / columns, thinnest);
    const Index bands = ceil_divide(region.height(), rows);
    const Index layers = std::clamp<Index>(region.depth() / thinnest, 1,
                                           ceil_divide(fewest_tiles(), strips * bands));
    const Index for_threads =
        std::min(ceil_divide(fewest_tiles(), strips * layers), region.height() / thinnest);
    return {columns, std::max(bands, for_threads), layers};
  }

  template <class Partial>
  void run(const char* name, const Pass<Kernel>& pass, const Work<Partial, D>& work,
           const ExecutionSpace& /*stream*/) {
    const Plan& plan = plans_.try_emplace(pass.depth, pass.depth).first->second;
    const int sums = pass.depth * Traits<Kernel>::reductions;
    std::fill_n(work.partials, work.count * sums, Partial{});
    std::atomic<int> next = 0;
    for_each_index(name, std::ssize(workspaces_), [&](Index thread) {
      [[maybe_unused]] const FlushSubnormals flush;
      for (int k = next++; k < work.count; k = next++) {
        const TileOf<D> tile = trimmed_tile(pass.kernel, work.tiles[k]);
        if (tile.empty()) continue;
        Real* workspace =
            aligned(workspaces_[thread], WavefrontOf<Partial>::workspace_elements(plan, tile));
        WavefrontOf<Partial>(pass, plan, tile, workspace, work.partials + k * sums).march();
      }
    });
  }

  /// Each thread gets a band of whole rows, high enough for the wedges at both its seams.
  [[nodiscard]] Cut cut_in_place(const Box& region) const {
    constexpr Index least_rows = 4 * Traits<Kernel>::stages;
    return {region.width(), std::min<Index>(std::ssize(workspaces_), region.height() / least_rows)};
  }

  template <class Partial>
  void run_in_place(const char* name, const Pass<Kernel>& pass, const Work<Partial>& bands) {
    if (bands.count == 0) return;
    using March = InPlaceMarch<Kernel, Partial>;
    const Tile& last = bands.tiles[bands.count - 1];
    const Tile subdomain{0, last.x1, 0, last.y1};
    const auto march_of = [&](Index k) {
      return March(pass, subdomain, aligned(workspaces_[k], March::workspace_elements(subdomain)),
                   bands.partials + k * Traits<Kernel>::reductions);
    };
    std::fill_n(bands.partials, bands.count * Traits<Kernel>::reductions, Partial{});
    for_each_index(name, bands.count, [&](Index k) {
      [[maybe_unused]] const FlushSubnormals flush;
      march_of(k).make_band(bands.tiles[k]);
    });
    for_each_index(name, bands.count - 1, [&](Index k) {
      [[maybe_unused]] const FlushSubnormals flush;
      march_of(k).make_wedge(bands.tiles[k].y1);
    });
  }

private:
  using Plan = std::conditional_t<D == 3, Histories<Kernel, most_depth>, CpuSchedule<Kernel>>;
  template <class Partial>
  using WavefrontOf =
      std::conditional_t<D == 3, Wavefront3<Kernel, Partial>, Wavefront<Kernel, Partial>>;

  /// With four tiles each, threads that finish early wait for a quarter of their time at most.
  [[nodiscard]] Index fewest_tiles() const {
    return workspaces_.size() > 1 ? 4 * std::ssize(workspaces_) : 1;
  }

  static Real* aligned(std::vector<Real>& storage, std::size_t elements) {
    constexpr std::size_t alignment = 64;
    storage.resize(std::max(storage.size(), elements + alignment));
    void* start = storage.data();
    std::size_t space = storage.size() * sizeof(Real);
    return static_cast<Real*>(std::align(alignment, elements * sizeof(Real), start, space));
  }

  std::map<int, Plan> plans_;
  std::vector<std::vector<Real>> workspaces_;
};

}  // namespace miniapp::sweep

#pragma once

// Cuts a 3-D subdomain into tiles, and launches a thread block for each.

#include <algorithm>
#include <limits>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/sweep/gpu/device_blocks.hpp"
#include "miniapp/detail/sweep/gpu/patch.hpp"

namespace miniapp::sweep {

template <class Kernel, int Depth, class Partial, class Blocks>
struct MarchPatches {
  using ThePatch = Patch<Kernel, Depth, Partial, Blocks>;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int block, int warp, int lane, void* shared) const {
    if (pass.halted != nullptr && *pass.halted) return;
    Kernel kernel = pass.kernel;
    if (CanStop<Kernel> && pass.resident != nullptr) kernel = *pass.resident;
    ThePatch(pass, kernel, work.tiles[block], warp, lane, shared)
        .march(work.partials + block * Depth * Traits<Kernel>::reductions);
  }

  Pass<Kernel> pass;
  Work<Partial, 3> work;
};

/// The deepest pass, up to the tuned one, whose rings fit so much shared memory.
template <class Kernel, int Bytes, int Depth = Kernel::tuning.gpu_depth>
constexpr int deepest_within() {
  if constexpr (Depth == 1 || SharedRows<Kernel, Depth>().bytes_of_block() <= Bytes) {
    return Depth;
  } else {
    return deepest_within<Kernel, Bytes, Depth - 1>();
  }
}

/// Its members mean what those of `GpuEngine` do.
template <class Kernel, class Blocks = DeviceBlocks>
class GpuEngine3 {
public:
  using OrderFreeSum = ReproducibleSum;
  static constexpr bool runs_ahead = true;
  static constexpr bool wraps_rows = false;
  static constexpr bool works_in_place = false;
  static constexpr int best_depth = deepest_within<Kernel, Blocks::most_shared_bytes>();
  static constexpr int greatest_depth = best_depth;

  /// Each depth takes long to compile, so any pass but the deepest makes a single sweep.
  static constexpr int depth_within(int most, bool reproducible) {
    const int deepest = reproducible ? std::min(best_depth, 2) : best_depth;
    return most >= deepest ? deepest : 1;
  }

  /// Ghost cells are too large a share of a 3-D subdomain to be worth computing.
  static constexpr int passes_per_exchange(int /*depth*/) { return 1; }
  static constexpr int margin_multiple = patch_columns;

  /// Chooses the number of layers in z for which the last wave of blocks finishes soonest.
  [[nodiscard]] Cut3 cut(const Box3& region, int depth) const {
    // The cap keeps a thread's running sums short.
    constexpr Index most_planes = 256;
    const Schedule<Kernel, best_depth> schedule(depth);
    const Extent owned = owned_by_block(Kernel::tuning, schedule.halo, Blocks::lanes);
    Cut3 best{.columns = owned.x, .bands = ceil_divide(region.height(), owned.y)};
    const Index blocks = ceil_divide(region.width(), best.columns) * best.bands;
    const Index wave = Blocks::multiprocessors();
    // A block takes about three steps to start and to finish.
    const Index extra_steps = schedule.halo.below + schedule.lag + 3;
    Index least_steps = std::numeric_limits<Index>::max();
    const Index fewest = ceil_divide(region.depth(), most_planes);
    for (Index layers = fewest; layers <= std::min(region.depth(), fewest + wave); ++layers) {
      const Index steps =
          ceil_divide(blocks * layers, wave) * (ceil_divide(region.depth(), layers) + extra_steps);
      if (steps < least_steps) {
        least_steps = steps;
        best.layers = layers;
      }
    }
    return best;
  }

  template <class Partial, int Depth = best_depth>
  void run(const char* name, const Pass<Kernel>& pass, const Work<Partial, 3>& work,
           const ExecutionSpace& stream) const {
    constexpr int depth = depth_within(Depth, std::is_same_v<SumIn<Partial>, ReproducibleSum>);
    using March = MarchPatches<Kernel, depth, Partial, Blocks>;
    constexpr Index block_rows = Kernel::tuning.gpu_warps * Kernel::tuning.gpu_rows;
    if (block_rows * pass.pitch * sizeof(typename Kernel::Real) >
        std::numeric_limits<unsigned>::max()) {
      throw InputError({}, "a subdomain is too wide in x for a 3-D sweep on a GPU");
    }
    if (pass.depth == depth) {
      Blocks::template launch<Kernel::tuning.gpu_warps>(
          name, work.count, March::ThePatch::shared_bytes, March{pass, work}, stream);
    } else if constexpr (depth > 1) {
      run<Partial, 1>(name, pass, work, stream);
    }
  }
};

}  // namespace miniapp::sweep

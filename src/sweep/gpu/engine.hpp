#pragma once

// Cuts a subdomain into strips, and launches a warp for each.

#include <bit>

#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/sweep/gpu/strip.hpp"

namespace miniapp::sweep {

/// The warps of a real GPU. Tests put emulated ones in their place.
struct DeviceWarps : Warp {
  static int multiprocessors() { return device::multiprocessors(); }

  /// Calls body(warp, lane) on every lane of so many warps. Each is a team of its own, which
  /// lets the compiler see that its lanes never diverge.
  template <int ResidentWarps, class Body>
  static void launch(const char* name, int warps, const Body& body, const ExecutionSpace& stream) {
    using Teams = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<lanes, ResidentWarps>>;
    Kokkos::parallel_for(name, without_waiting(Teams(stream, warps, lanes)), AsTeam<Body>{body});
  }

  template <class Body>
  struct AsTeam {
    template <class Team>
    KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
      body(team.league_rank(), team.team_rank());
    }

    Body body;
  };
};

template <class Kernel, int Depth, class Partial, class Warps>
struct MarchStrips {
  template <bool AtBoundary>
  using StripOf = Strip<Kernel, Depth, Partial, AtBoundary, Warps>;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int warp, int lane) const {
    if (pass.halted != nullptr && *pass.halted) return;
    Kernel kernel = pass.kernel;
    if (CanStop<Kernel> && pass.resident != nullptr) kernel = *pass.resident;
    Tile tile = work.tiles[warp];
    // A kernel knows only of its own cells whether they can be skipped.
    if (Kernel::tuning.gpu_sweeps_per_exchange == 1 || is_owned(tile)) {
      tile = trimmed_tile(kernel, tile);
    }
    Partial* partials = work.partials + warp * Depth * Traits<Kernel>::reductions;
    if (CanTrimTiles<Kernel> && tile.empty()) {
      for (int k = lane; k < Depth * Traits<Kernel>::reductions; k += Warps::lanes)
        partials[k] = {};
      return;
    }
    // Next to a reproducible sum, the boundary variant costs too little more to be worth a second
    // one.
    if constexpr (!std::is_same_v<SumIn<Partial>, ReproducibleSum> ||
                  Kernel::tuning.gpu_narrow_boundary) {
      if (StripOf<false>::is_interior(tile, pass.frame.boundary)) {
        StripOf<false>(pass, kernel, tile, lane).march(partials);
        return;
      }
    }
    StripOf<true>(pass, kernel, tile, lane).march(partials);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_owned(const Tile& tile) const {
    return tile.x0 >= 0 && tile.y0 >= 0 && tile.x1 <= pass.frame.width &&
           tile.y1 <= pass.frame.height;
  }

  Pass<Kernel> pass;
  Work<Partial> work;
};

template <class Kernel, class Warps = DeviceWarps>
class GpuEngine {
public:
  using OrderFreeSum =
      std::conditional_t<Kernel::tuning.gpu_fixed_point_sums, FixedPointSum, ReproducibleSum>;
  /// The device decides when to stop, so that the host need not wait for every pass.
  static constexpr bool runs_ahead = true;
  /// It can read across a periodic edge in y, which spares a lone rank the launch of a copy.
  static constexpr bool wraps_rows = true;
  static constexpr bool works_in_place = false;
  static constexpr int best_depth = Kernel::tuning.gpu_depth;
  static constexpr int greatest_depth = best_depth;

  /// The deepest pass that is compiled: the best depth, or a power of two.
  static constexpr int depth_within(int most, bool reproducible) {
    const int deepest = reproducible ? std::min(best_depth, 2) : best_depth;
    return most >= deepest ? deepest
                           : static_cast<int>(std::bit_floor(static_cast<unsigned>(most)));
  }

  static constexpr int passes_per_exchange(int depth) {
    return ceil_divide(Kernel::tuning.gpu_sweeps_per_exchange, depth);
  }
  /// Tiles that start among the ghost cells do so at a multiple of this.
  static constexpr int margin_multiple = lane_columns<Kernel>;

  /// So many runs fill the GPU together. Each then needs fewer tiles, which repeat fewer rows.
  void share_among(int runs) { runs_ = runs; }

  /// Cuts for whole waves of warps, so that no multiprocessor idles while the last ones finish.
  [[nodiscard]] Cut cut(const Box& region, int depth) const {
    constexpr int columns = lane_columns<Kernel>;
    const Schedule<Kernel, best_depth> schedule(depth);
    const Widths halo = schedule.halo;
    const Index width =
        Warps::lanes * columns - round_up(halo.west, columns) - round_up(halo.east, columns);
    const Index strips = ceil_divide(region.width(), width);
    const Index overlap = std::max(halo.south + halo.north, 2);
    const Index wave = wave_for(strips * region.height() / overlap);
    // Tall tiles repeat fewer rows: 5 % at twenty times the overlap. The cap keeps the warps close
    // together in memory, and a lane's running sums short.
    const Index tallest = std::min<Index>(20 * overlap, 360);
    const Index warps = round_up(strips * ceil_divide(region.height(), tallest), wave);
    const Index bands = std::min(warps / strips, region.height() / std::max<Index>(overlap / 2, 2));
    Cut cut{.columns = width,
            .bands = bands,
            .wave = wave,
            .column_multiple = columns,
            .clearance = clearance_for(schedule)};
    if (Kernel::tuning.gpu_narrow_boundary) {
      cut.boundary_columns = round_down(Warps::lanes - halo.west - halo.east, columns);
      // A low tile is cheap only if the rows of its overlap are.
      cut.defers_low_tiles = costly_stage_of<Kernel>() >= 0;
    } else {
      // Halving a tile that is mostly overlap would gain little.
      cut.halves_boundary = bands >= 6 && 2 * region.height() >= 3 * overlap * bands;
    }
    return cut;
  }

  template <class Partial, int Depth = best_depth>
  void run(const char* name, const Pass<Kernel>& pass, const Work<Partial>& work,
           const ExecutionSpace& stream) const {
    constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
    constexpr int depth = depth_within(Depth, reproducible);
    if (pass.depth == depth) {
      Warps::template launch<resident_warps(Kernel::tuning.gpu_warps)>(
          name, work.count, MarchStrips<Kernel, depth, Partial, Warps>{pass, work}, stream);
    } else if constexpr (depth > 1) {
      run<Partial, depth - 1>(name, pass, work, stream);
    }
  }

private:
  /// `work` counts tiles as high as their overlap. Where a warp would get fewer than three of them,
  /// taller tiles gain more than the extra warps: two on each scheduler hide most of the latency.
  [[nodiscard]] Index wave_for(Index work) const {
    constexpr int tuned = resident_warps(Kernel::tuning.gpu_warps);
    const Index processors = ceil_divide(Warps::multiprocessors(), runs_);
    return processors * (work < 3 * tuned * processors ? std::min(tuned, 8) : tuned);
  }

  int runs_ = 1;
};

}  // namespace miniapp::sweep

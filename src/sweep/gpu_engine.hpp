#pragma once

// Cuts a subdomain into strips, and launches a warp for each.

#include <bit>

#include "core/device.hpp"
#include "core/loop.hpp"
#include "sweep/gpu_strip.hpp"

namespace miniapp::sweep {

/// The warps of a real GPU. Tests put emulated ones in their place.
struct DeviceWarps : Warp {
  static int multiprocessors() { return std::max(device::concurrency() / 2048, 1); }

  /// Calls body(warp, lane) on every lane of so many warps. Each is a team of its own, which
  /// lets the compiler see that its lanes never diverge.
  template <int ResidentWarps, class Body>
  static void launch(const char* name, int warps, const Body& body) {
    using Teams = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<lanes, ResidentWarps>>;
    Kokkos::parallel_for(name, without_waiting(Teams(warps, lanes)), AsTeam<Body>{body});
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

template <class Kernel, int Depth, class Accumulator, class Warps>
struct MarchStrips {
  template <bool Careful>
  using StripOf = Strip<Kernel, Depth, Accumulator, Careful, Warps>;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int warp, int lane) const {
    const bool is_resident = CanStop<Kernel> && pass.resident != nullptr;
    if (is_resident && pass.resident->stopped) return;
    Kernel kernel = pass.kernel;
    if (is_resident) kernel = pass.resident->kernel;
    const Tile tile = trimmed_tile(kernel, work.tiles[warp]);
    Accumulator* partials = work.partials + warp * Depth * Kernel::sums;
    if (CanTrimTiles<Kernel> && tile.empty()) {
      for (int k = lane; k < Depth * Kernel::sums; k += Warps::lanes) partials[k] = {};
      return;
    }
    // Next to an exact sum, care costs too little to be worth a second copy of the code.
    if constexpr (!std::is_same_v<Accumulator, ExactSum>) {
      if (StripOf<false>::is_plain(tile, pass.frame.walls)) {
        StripOf<false>(pass, kernel, tile, lane).march(partials);
        return;
      }
    }
    StripOf<true>(pass, kernel, tile, lane).march(partials);
  }

  Pass<Kernel> pass;
  Work<Accumulator> work;
};

template <class Kernel, class Warps = DeviceWarps>
class GpuEngine {
public:
  /// The device decides when to stop, so that the host need not wait for every pass.
  static constexpr bool runs_ahead = true;
  /// It can read across a periodic edge in y, which spares a lone rank the launch of a copy.
  static constexpr bool wraps_rows = true;
  static constexpr bool works_in_place = false;
  static constexpr int best_depth = Kernel::tuning.gpu_depth;
  static constexpr int greatest_depth = best_depth;

  /// The deepest pass that is compiled: the best depth, or a power of two.
  static constexpr int depth_within(int most, bool exact) {
    const int deepest = exact ? std::min(best_depth, 2) : best_depth;
    return most >= deepest ? deepest
                           : static_cast<int>(std::bit_floor(static_cast<unsigned>(most)));
  }

  /// Whole waves of warps, so that no multiprocessor idles while the last ones finish.
  [[nodiscard]] Cut cut(const Box& region, int depth) const {
    constexpr int columns = lane_columns<Kernel>;
    const Rim halo = Schedule<Kernel, best_depth>(depth).halo;
    const Index width =
        Warps::lanes * columns - round_up(halo.west, columns) - round_up(halo.east, columns);
    const Index strips = ceil_divide(region.width(), width);
    const Index wave = Warps::multiprocessors() * Kernel::tuning.gpu_warps;
    const Index overlap = std::max(halo.south + halo.north, 2);
    // Tall tiles repeat fewer rows; short ones keep the warps close together in memory.
    const Index tallest = std::min<Index>(20 * overlap, 360);
    const Index warps = round_up(strips * ceil_divide(region.height(), tallest), wave);
    const Index bands_with_halved_rim = (warps + 4) / (strips + 2) - 2;
    if (bands_with_halved_rim >= 4 && region.height() / bands_with_halved_rim >= 2 * overlap) {
      return {width, bands_with_halved_rim, true};
    }
    return {width, std::min(warps / strips, region.height() / std::max<Index>(overlap / 2, 2))};
  }

  template <class Accumulator, int Depth = best_depth>
  void run(const char* name, const Pass<Kernel>& pass, const Work<Accumulator>& work) const {
    constexpr bool exact = std::is_same_v<Accumulator, ExactSum>;
    constexpr int depth = depth_within(Depth, exact);
    if (pass.depth == depth) {
      Warps::template launch<Kernel::tuning.gpu_warps>(
          name, work.count, MarchStrips<Kernel, depth, Accumulator, Warps>{pass, work});
    } else if constexpr (depth > 1) {
      run<Accumulator, depth - 1>(name, pass, work);
    }
  }
};

}  // namespace miniapp::sweep

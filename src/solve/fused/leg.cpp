#include "miniapp/detail/solve/fused/leg.hpp"

#include <memory>

#ifdef MINIAPP_GPU
#include "miniapp/detail/solve/fused/gpu_leg_tile.hpp"
#else
#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/solve/fused/cpu_leg_tile.hpp"
#endif

namespace miniapp::solve::fused {
namespace {

#ifdef MINIAPP_GPU
using LegTile = GpuLegTile;
#else
using LegTile = CpuLegTile;
#endif

/// The tiles of a leg's cells, numbered along x first.
struct LegTiles {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int across() const {
    return (cells.x1 - cells.x0 + LegTile::width - 1) / LegTile::width;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const {
    return across() * ((cells.y1 - cells.y0 + height - 1) / height);
  }
  KOKKOS_FORCEINLINE_FUNCTION sweep::Tile operator[](int number) const {
    const int x0 = cells.x0 + number % across() * LegTile::width;
    const int y0 = cells.y0 + number / across() * height;
    return {x0, std::min(x0 + LegTile::width, cells.x1), y0, std::min(y0 + height, cells.y1)};
  }

  sweep::Tile cells;
  int height = LegTile::height_for(cells);
};

#ifdef MINIAPP_GPU

template <bool Descends>
KOKKOS_FORCEINLINE_FUNCTION void run_tile(const Leg& leg, int number, const LegTile::Team& team,
                                          float* shared) {
  LegTile tile(leg, LegTiles{leg.cells}[number], team, shared);
  tile.run<Descends>();
}

template <bool Descends>
struct TeamForEachTile {
  __device__ void operator()(const LegTile::Team& team) const {
    __shared__ float shared[LegTile::shared_values];
    run_tile<Descends>(leg, team.league_rank(), team, shared);
  }

  Leg leg;
};

struct TeamForAllLegs {
  __device__ void operator()(const LegTile::Team& team) const {
    __shared__ float shared[LegTile::shared_values];
    for (int k = 0; k < count; ++k) {
      const Leg leg = legs[k];
      for (int number = 0; number < LegTiles{leg.cells}.count(); ++number) {
        leg.descends ? run_tile<true>(leg, number, team, shared)
                     : run_tile<false>(leg, number, team, shared);
        team.team_barrier();
      }
    }
  }

  const Leg* legs;
  int count;
};

template <bool Descends>
void run_tiles(const char* name, const Leg& leg) {
  const LegTile::Teams teams(run_stream(), LegTiles{leg.cells}.count(), int{LegTile::threads});
  Kokkos::parallel_for(name, without_waiting(teams), TeamForEachTile<Descends>{leg});
}

#else

template <bool Descends>
[[gnu::flatten]] void run_tile(const Leg& leg, int number) {
  thread_local const auto buffers = std::make_unique<LegTile::Buffers>();
  [[maybe_unused]] const FlushSubnormals flush;
  LegTile tile(leg, LegTiles{leg.cells}[number], *buffers);
  tile.run<Descends>();
}

template <bool Descends>
void run_tiles(const char* name, const Leg& leg) {
  for_each_index(name, LegTiles{leg.cells}.count(),
                 [&](Index number) { run_tile<Descends>(leg, static_cast<int>(number)); });
}

#endif

}  // namespace

void run_leg(const Leg& leg) {
  if (leg.cells.empty()) return;
  leg.descends ? run_tiles<true>("solve: smooth and restrict", leg)
               : run_tiles<false>("solve: correct and smooth", leg);
}

/// Two tiles in turn take about as long as a launch and one tile.
bool is_small(const Leg& leg) { return LegTiles{leg.cells}.count() <= 2; }

void run_small_legs(const Kokkos::View<Leg*, MemorySpace>& legs) {
  const auto count = static_cast<int>(legs.size());
#ifdef MINIAPP_GPU
  if (count == 0) return;
  using OneTeam = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<LegTile::threads, 1>>;
  Kokkos::parallel_for("solve: smallest levels",
                       without_waiting(OneTeam(run_stream(), 1, int{LegTile::threads})),
                       TeamForAllLegs{legs.data(), count});
#else
  for (int k = 0; k < count; ++k) run_leg(legs(k));
#endif
}

}  // namespace miniapp::solve::fused

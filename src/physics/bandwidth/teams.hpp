#pragma once

// The probes choose their own launch shape, and so use teams rather than the loop layer.

#include <miniapp/mesh.hpp>

#include "bandwidth/probes.hpp"

namespace miniapp::bandwidth {

using Teams = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<1024>>;
using Team = Teams::member_type;

inline Teams make_teams(const Bench& bench, Index count) {
  const auto threads = static_cast<int>(on_gpu ? bench.parameters.integer("launch.threads") : 1);
  return {run_stream(), static_cast<int>(count), threads};
}

/// Calls body(i, j) for each cell of a tile, and divides the cells among the team's threads.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_in_tile(const Team& team, int width, int height,
                                                  const Body& body) {
  if constexpr (on_gpu) {
    for (int k = team.team_rank(); k < width * height; k += team.team_size()) {
      body(k % width, k / width);
    }
  } else {
    for (int j = 0; j < height; ++j) {
#pragma omp simd
      for (int i = 0; i < width; ++i) body(i, j);
    }
  }
}

template <class IsWrong>
struct CountWrong {
  KOKKOS_FUNCTION void operator()(Index k, Index& wrong) const { wrong += is_wrong(k) ? 1 : 0; }

  IsWrong is_wrong;
};

template <class IsWrong>
Index count_wrong(Index count, const IsWrong& is_wrong) {
  Index wrong = 0;
  Kokkos::parallel_reduce("bandwidth: check", IndexRange(run_stream(), 0, count),
                          CountWrong<IsWrong>{is_wrong}, wrong);
  return wrong;
}

}  // namespace miniapp::bandwidth

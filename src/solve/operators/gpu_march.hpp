#pragma once

// How a GPU marches through a box. See march.hpp for what a body is.

#include <algorithm>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/solve/operators/lanes.hpp"

namespace miniapp::solve {

/// Stores the sums of a team's terms at the team's place in `partials`.
template <int Threads, std::size_t Count, class Team>
__device__ void add_over_team(const Team& team, Terms<Count> terms, double* partials) {
  constexpr int warps = Threads / Warp::lanes;
  __shared__ double of_warps[warps][Count];
  const int thread = team.team_rank();
  const int lane = thread % Warp::lanes;
  MINIAPP_UNROLL
  for (int sum = 0; sum < int{Count}; ++sum) {
    for (int gap = Warp::lanes / 2; gap > 0; gap /= 2) {
      terms[sum] += Warp::from_lane(terms[sum], lane ^ gap);
    }
    if (lane == 0) of_warps[thread / Warp::lanes][sum] = terms[sum];
  }
  team.team_barrier();
  if (thread >= int{Count}) return;
  double total = 0;
  for (int warp = 0; warp < warps; ++warp) total += of_warps[warp][thread];
  partials[team.league_rank() * int{Count} + thread] = total;
}

/// Gives each team a patch of the first axes, and a run of layers along the last.
template <int D>
struct Columns {
  static constexpr int threads = 256;

  /// Each thread has `width` cells along x.
  Columns(const BoxOf<D>& box, int width) {
    for (int axis = 0; axis < D; ++axis) {
      low[axis] = static_cast<int>(box.low(axis));
      high[axis] = static_cast<int>(box.high(axis));
    }
    first = round_down(low[0], width);
    const int packets = ceil_divide(high[0] - first, width);
    shift = D == 3 ? 5 : 8;
    while (D == 3 && shift > 2 && packets <= 1 << (shift - 1)) --shift;
    across = ceil_divide(packets, 1 << shift);
    along = D == 3 ? ceil_divide(high[1] - low[1], threads >> shift) : 1;
    // Long runs spread the cost of starting one, but must leave enough teams to fill the GPU.
    const Index layers = box.size(D - 1);
    const Index wanted = round_up<Index>(layers * across * along / 512, 2);
    run = static_cast<int>(std::clamp<Index>(wanted, 2, D == 3 ? 16 : 8));
    count = across * along * static_cast<int>(ceil_divide<Index>(layers, run));
  }

  int low[D];
  int high[D];
  int first;
  /// A patch is 2^shift threads wide.
  int shift;
  int across;
  int along;
  int run;
  int count;
};

/// Stores a thread's values, of which the lanes from `begin` up to `end` lie in the box.
template <class Value, int Width>
struct PutPacket {
  template <class T, int D, class... Member>
  __device__ __forceinline__ void operator()(const Field<T, D>& field, Member... member) const {
    Packet<T, Width> packet;
    MINIAPP_UNROLL
    for (int lane = 0; lane < Width; ++lane) packet.values[lane] = (values[lane].*....*member);
    T* cells = &Cells<T, D>(field)(i, j, k);
    if (begin <= 0 && end >= Width) {
      *reinterpret_cast<Packet<T, Width>*>(cells) = packet;
      return;
    }
    MINIAPP_UNROLL
    for (int lane = 0; lane < Width; ++lane) {
      if (lane >= begin && lane < end) cells[lane] = packet.values[lane];
    }
  }

  const Value (&values)[Width];
  int i;
  int j;
  int k;
  int begin;
  int end;
};

/// Stores the body's values, and adds up `Count` of their terms.
template <int D, class Body, std::size_t Count>
struct March {
  static constexpr int width = Body::gpu_shape.width;
  static constexpr int batch = Body::gpu_shape.batch;
  using Value = typename Body::Value;
  using Teams =
      Kokkos::TeamPolicy<ExecutionSpace, RoomFor<Columns<D>::threads, Body::gpu_shape.teams>>;

  void launch(const char* name) const {
    const Teams teams(run_stream(), columns.count, int{Columns<D>::threads});
    Kokkos::parallel_for(name, without_waiting(teams), *this);
  }

  template <class Team>
  __device__ void operator()(const Team& team) const {
    const int thread = team.team_rank();
    const int shift = columns.shift;
    const int patch = team.league_rank() / columns.across;
    const int packet =
        (team.league_rank() % columns.across << shift) + (thread & ((1 << shift) - 1));
    const int i = columns.first + packet * width;
    const int j =
        columns.low[1] + patch % columns.along * (Columns<D>::threads >> shift) + (thread >> shift);
    Terms<Count> sums{};
    if (i < columns.high[0] && (D == 2 || j < columns.high[1])) {
      int layer = columns.low[D - 1] + patch / columns.along * columns.run;
      const int end = std::min(layer + columns.run, columns.high[D - 1]);
#pragma unroll 1
      for (; layer + batch <= end; layer += batch) advance<batch>(i, j, layer, sums);
      if constexpr (batch > 1) {
#pragma unroll 1
        for (; layer < end; ++layer) advance<1>(i, j, layer, sums);
      }
    }
    if constexpr (Count > 0) add_over_team<Columns<D>::threads>(team, sums, partials);
  }

  /// All values are computed before any is stored, so that they share their loads, and all of those
  /// are on their way at once.
  template <int Layers>
  __device__ __forceinline__ void advance(int i, int j, int layer, Terms<Count>& sums) const {
    const auto row = [&](int n) { return D == 3 ? j : layer + n; };
    const auto plane = [&](int n) { return D == 3 ? layer + n : 0; };
    Value values[Layers][width];
    MINIAPP_UNROLL
    for (int n = 0; n < Layers; ++n) {
      MINIAPP_UNROLL
      for (int lane = 0; lane < width; ++lane) {
        values[n][lane] = body(Lane<width>{i, lane}, row(n), plane(n));
      }
    }
    const int begin = columns.low[0] - i;
    const int end = columns.high[0] - i;
    MINIAPP_UNROLL
    for (int n = 0; n < Layers; ++n) {
      if constexpr (Count > 0) {
        MINIAPP_UNROLL
        for (int term = 0; term < width * int{Count}; ++term) {
          const int lane = term / int{Count};
          sums[term % Count] += lane < end ? values[n][lane].terms[term % Count] : 0;
        }
      }
      body.store(PutPacket<Value, width>{values[n], i, row(n), plane(n), begin, end});
    }
  }

  Columns<D> columns;
  Body body;
  double* partials;
};

}  // namespace miniapp::solve

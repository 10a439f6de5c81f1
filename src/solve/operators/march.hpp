#pragma once

// Loops for stencils. A worker marches along the last axis, and so finds the cells behind it in its
// registers or nearest cache. In 3-D a plain loop would fetch each plane three times from further
// off.

#include <algorithm>
#include <cstdlib>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/halo/global_sums.hpp"

namespace miniapp::solve {

inline int tuning(const char* name, int fallback) {  // TUNING
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : fallback;
}

/// The value of a body that gives nothing but terms of sums.
template <std::size_t Count>
struct Summands {
  Terms<Count> terms;
};

#ifdef MINIAPP_GPU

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
class Columns {
public:
  static constexpr int threads = 256;
  using Teams = Kokkos::TeamPolicy<ExecutionSpace>;

  explicit Columns(const BoxOf<D>& box) {
    static const int tuned_shift = tuning("SOLVE_SHIFT", 6);
    static const int longest = tuning("SOLVE_RUN", 16);
    shift_ = D == 3 ? (box.width() > 32 ? tuned_shift : 5) : 8;
    for (int axis = 0; axis < D; ++axis) {
      low_[axis] = static_cast<int>(box.low(axis));
      high_[axis] = static_cast<int>(box.high(axis));
    }
    across_ = static_cast<int>(ceil_divide<Index>(box.width(), 1 << shift_));
    along_ = D == 3 ? static_cast<int>(ceil_divide<Index>(box.height(), threads >> shift_)) : 1;
    // Runs are kept short enough to leave some thousands of teams, so that the last are few.
    const Index layers = box.cells() / (threads * 4096);
    run_ = static_cast<int>(std::clamp<Index>(round_down<Index>(layers, 4), 4, longest));
    count_ = across_ * along_ * static_cast<int>(ceil_divide<Index>(box.size(D - 1), run_));
  }

  [[nodiscard]] int count() const { return count_; }
  template <int Resident>
  [[nodiscard]] auto teams() const {
    using Teams = Kokkos::TeamPolicy<ExecutionSpace, RoomFor<threads, Resident>>;
    return without_waiting(Teams(run_stream(), count_, int{threads}));
  }

  /// Calls use(i, j, k, body(i, j, k)) for the thread's cells. Several values are computed before
  /// any is used, so that they share their loads, and all of those are on their way at once.
  template <int batch, class Team, class Body, class Use>
  __device__ __forceinline__ void march(const Team& team, const Body& body, const Use& use) const {
    using Value = decltype(body(0, 0, 0));
    const int thread = team.team_rank();
    const int patch = team.league_rank() / across_;
    const int i =
        low_[0] + (team.league_rank() % across_ << shift_) + (thread & ((1 << shift_) - 1));
    const int j = low_[1] + patch % along_ * (threads >> shift_) + (thread >> shift_);
    if (i >= high_[0] || (D == 3 && j >= high_[1])) return;
    int layer = low_[D - 1] + patch / along_ * run_;
    const int end = std::min(layer + run_, high_[D - 1]);
    const auto row = [&](int at) { return D == 3 ? j : at; };
    const auto plane = [&](int at) { return D == 3 ? at : 0; };
#pragma unroll 1
    for (; layer + batch <= end; layer += batch) {
      Value values[batch];
      MINIAPP_UNROLL
      for (int n = 0; n < batch; ++n) values[n] = body(i, row(layer + n), plane(layer + n));
      MINIAPP_UNROLL
      for (int n = 0; n < batch; ++n) use(i, row(layer + n), plane(layer + n), values[n]);
    }
#pragma unroll 1
    for (; layer < end; ++layer)
      use(i, row(layer), plane(layer), body(i, row(layer), plane(layer)));
  }

private:
  int low_[D];
  int high_[D];
  /// A patch is 2^shift cells wide.
  int shift_;
  int across_;
  int along_;
  int run_;
  int count_;
};

template <int D, class Body, int Batch>
struct MarchAndStore {
  __device__ void operator()(const typename Columns<D>::Teams::member_type& team) const {
    columns.template march<Batch>(
        team, body, [&](int i, int j, int k, const auto& value) { body.store(i, j, k, value); });
  }

  Columns<D> columns;
  Body body;
};

template <int D, std::size_t Count, class Body, int Batch>
struct MarchAndAdd {
  __device__ void operator()(const typename Columns<D>::Teams::member_type& team) const {
    Terms<Count> sums{};
    columns.template march<Batch>(team, body, [&](int i, int j, int k, const auto& value) {
      body.store(i, j, k, value);
      for (std::size_t sum = 0; sum < Count; ++sum) sums[sum] += value.terms[sum];
    });
    add_over_team<Columns<D>::threads>(team, sums, partials);
  }

  Columns<D> columns;
  Body body;
  double* partials;
};

#else

/// The body is a copy, so the compiler knows that no store changes it.
template <int D, class Body>
[[gnu::flatten]] void march_through(const Box3& box, const Body body) {  // NOLINT(performance-*)
  [[maybe_unused]] const FlushSubnormals flush;
  const auto x1 = static_cast<int>(box.x1);
  for (auto k = static_cast<int>(box.z0); k < box.z1; ++k) {
    for (auto j = static_cast<int>(box.y0); j < box.y1; ++j) {
      // GCC does not vectorise a loop whose own body makes objects.
      const auto update = [&](int i) { body.store(i, j, k, body(i, j, k)); };
#pragma omp simd
      for (int i = static_cast<int>(box.x0); i < x1; ++i) update(i);
    }
  }
}

#endif

/// Calls body.store(i, j, k, body(i, j, k)) for every cell of a box. No cell may read what another
/// stores. A CPU takes subnormal numbers for zero.
template <int D, class Body>
void march(const char* name, const BoxOf<D>& box, const Body& body) {
  if (box.empty()) return;
#ifdef MINIAPP_GPU
  const Columns<D> columns(box);
  if constexpr (sizeof(decltype(body(0, 0, 0))) > sizeof(float)) {
    Kokkos::parallel_for(name, columns.template teams<2>(),
                         MarchAndStore<D, Body, 2>{columns, body});
  } else {
    static const int variant = tuning("SOLVE_NARROW", 0);
    if constexpr (D == 3) {
      if (variant == 1)
        return Kokkos::parallel_for(name, columns.template teams<3>(),
                                    MarchAndStore<D, Body, 8>{columns, body});
      if (variant == 2)
        return Kokkos::parallel_for(name, columns.template teams<6>(),
                                    MarchAndStore<D, Body, 2>{columns, body});
    }
    Kokkos::parallel_for(name, columns.template teams<4>(),
                         MarchAndStore<D, Body, 4>{columns, body});
  }
#else
  // Three planes of a band of several arrays fit the second-level cache.
  constexpr Index cells_in_band = 8192;
  const Box3 all = to_3d(box);
  const Index bands =
      std::min(round_up<Index>(ceil_divide(all.width() * all.height(), cells_in_band),
                               device::concurrency()),
               all.height());
  for_each_index(name, bands, [&](Index band) {
    march_through<D>(all.with(1, all.y0 + all.height() * band / bands,
                              all.y0 + all.height() * (band + 1) / bands),
                     body);
  });
#endif
}

template <std::size_t Count, class Body>
struct StoreAndGiveTerms {
  KOKKOS_FORCEINLINE_FUNCTION Terms<Count> operator()(int i, int j, int k) const {
    const auto value = body(i, j, k);
    body.store(i, j, k, value);
    return value.terms;
  }

  Body body;
};

/// Marches through the owned cells, and adds up the `terms` of the body's values as
/// `GlobalSums::add_cells` does.
template <int D>
class MarchingSums {
public:
  MarchingSums(const DecompositionOf<D>& mesh, int most_sums)
      : sums_(mesh, most_sums), cells_(mesh.local()) {
#ifdef MINIAPP_GPU
    if (mesh.options.reproducible || cells_.empty()) return;
    partials_ =
        Kokkos::View<double*, MemorySpace>("partial sums", most_sums * Columns<D>(cells_).count());
#endif
  }

  template <std::size_t Count, class Body, class Consume, class Rider>
  void add(const char* name, const Body& body, const Consume& consume, const Rider& rider) {
#ifdef MINIAPP_GPU
    if (partials_.size() > 0) {
      const Columns<D> columns(cells_);
      static const int variant = tuning("SOLVE_WIDE", 0);
      double* partials = partials_.data();
      if (variant == 0)
        Kokkos::parallel_for(name, columns.template teams<2>(),
                             MarchAndAdd<D, Count, Body, 2>{columns, body, partials});
      if (variant == 1)
        Kokkos::parallel_for(name, columns.template teams<4>(),
                             MarchAndAdd<D, Count, Body, 1>{columns, body, partials});
      if (variant == 2)
        Kokkos::parallel_for(name, columns.template teams<2>(),
                             MarchAndAdd<D, Count, Body, 4>{columns, body, partials});
      if (variant == 3)
        Kokkos::parallel_for(name, columns.template teams<3>(),
                             MarchAndAdd<D, Count, Body, 2>{columns, body, partials});
      return sums_.add(halo::Partials<double>{partials_.data(), columns.count(), int{Count}},
                       typename halo::GlobalSumsOf<D>::template AsTerms<Count, Consume>{consume},
                       rider);
    }
#endif
    sums_.template add_cells<Count>(name, StoreAndGiveTerms<Count, Body>{body}, consume, rider);
  }

private:
  halo::GlobalSumsOf<D> sums_;
  BoxOf<D> cells_;
  Kokkos::View<double*, MemorySpace> partials_;
};

}  // namespace miniapp::solve

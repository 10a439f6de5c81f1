#pragma once

// Adds up sets of partial sums in a fixed order, and hands the totals to a function.

#include <array>

#include "miniapp/detail/core/mesh/loop.hpp"

namespace miniapp::halo {

/// `sets` groups of `count` partial sums each, in device memory.
template <class Accumulator>
struct Partials {
  using Sum = Accumulator;
  /// A thread loads so many terms before it adds any, or each would wait for memory in turn.
  static constexpr int batch = 128 / sizeof(Accumulator);

  [[nodiscard]] KOKKOS_FUNCTION Accumulator add_every(int stride, int first) const {
    const int end = sets * count;
    Accumulator total{};
    for (int at = first; at < end; at += batch * stride) {
      Accumulator terms[batch]{};
      MINIAPP_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (at + k * stride < end) terms[k] = values[at + k * stride];
      }
      MINIAPP_UNROLL
      for (int k = 0; k < batch; ++k) total += terms[k];
    }
    return total;
  }

  const Accumulator* values;
  int sets;
  int count;
};

/// A few sets, each in a place of its own.
template <class Accumulator, std::size_t MostSets>
struct ScatteredSets {
  using Sum = Accumulator;
  static constexpr int batch = MostSets;

  /// One thread adds all sets of a sum.
  [[nodiscard]] KOKKOS_FUNCTION Accumulator add_every(int /*stride*/, int sum) const {
    Accumulator total{};
    MINIAPP_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k < sets) total += static_cast<const Accumulator*>(places[k])[sum];
    }
    return total;
  }

  /// As a consumer, it stores the totals in every place.
  KOKKOS_FUNCTION void operator()(const Accumulator* totals) const {
    MINIAPP_UNROLL
    for (int k = 0; k < batch; ++k) {
      for (int sum = 0; k < sets && sum < count; ++sum)
        static_cast<Accumulator*>(places[k])[sum] = totals[sum];
    }
  }

  std::array<void*, MostSets> places;
  int sets;
  int count;
};

struct NoCopy {
  KOKKOS_FUNCTION void operator()(Index /*value*/) const {}
  static constexpr int values = 0;
};

#ifdef MINIAPP_GPU

/// The first team adds. The others carry out a copy, which would otherwise cost a launch.
template <class Sets, class Consume, class Copy>
struct AddSets {
  using Accumulator = typename Sets::Sum;
  static constexpr int threads = sizeof(Accumulator) > sizeof(double) ? 512 : 1024;
  using Teams = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<threads>>;

  KOKKOS_FUNCTION void operator()(const typename Teams::member_type& team) const {
    const int thread = team.team_rank();
    if (team.league_rank() > 0) {
      const Index value = Index{team.league_rank() - 1} * threads + thread;
      if (value < copy.values) copy(value);
      return;
    }
    const int count = partials.count;
    int groups = 1;
    while (2 * groups * count <= threads && groups * Sets::batch < partials.sets) groups *= 2;
    auto* shared = static_cast<Accumulator*>(
        team.team_scratch(0).get_shmem(groups * count * sizeof(Accumulator)));
    for (int k = thread; k < groups * count; k += threads)
      shared[k] = partials.add_every(groups * count, k);
    for (int half = groups / 2 * count; half >= count; half /= 2) {
      team.team_barrier();
      if (thread < half) shared[thread] += shared[thread + half];
    }
    team.team_barrier();
    if (thread == 0) consume(static_cast<const Accumulator*>(shared));
  }

  Sets partials;
  Consume consume;
  Copy copy;
};

/// One thread calls consume(totals).
template <class Sets, class Consume, class Copy = NoCopy>
void add_sets(const char* name, const Sets& partials, const Consume& consume,
              const Copy& copy = {}) {
  using Kernel = AddSets<Sets, Consume, Copy>;
  constexpr int threads = Kernel::threads;
  const std::size_t bytes = std::max(threads, partials.count) * sizeof(typename Sets::Sum);
  typename Kernel::Teams teams(run_stream(), 1 + ceil_divide(int{copy.values}, threads), threads);
  Kokkos::parallel_for(name, without_waiting(teams.set_scratch_size(0, Kokkos::PerTeam(bytes))),
                       Kernel{partials, consume, copy});
}

#else

template <class Accumulator, class Consume>
void add_sets(const char* /*name*/, const Partials<Accumulator>& partials, const Consume& consume) {
  std::vector<Accumulator> totals(partials.count);
  for (int k = 0; k < partials.sets * partials.count; ++k) {
    totals[k % partials.count] += partials.values[k];
  }
  consume(static_cast<const Accumulator*>(totals.data()));
}

#endif

/// A consumer that stores the totals.
template <class Accumulator>
struct StoreTotals {
  KOKKOS_FUNCTION void operator()(const Accumulator* totals) const {
    for (int k = 0; k < count; ++k) target[k] = totals[k];
  }

  Accumulator* target;
  int count;
};

}  // namespace miniapp::halo

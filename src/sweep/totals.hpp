#pragma once

#include <bit>

#include "sweep/pass.hpp"

namespace miniapp::sweep {

/// Adds up the tiles' partial sums of one pass, in a fixed order. If the kernel is resident,
/// this is also where it learns of them, and decides whether to stop.
template <class Kernel, class Accumulator>
struct AddPartials {
  static constexpr int threads = on_gpu ? (sizeof(Accumulator) > 8 ? 512 : 1024) : 1;
  using Teams = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<threads>>;

  void launch() const {
    const std::size_t bytes = std::max(threads, depth * Kernel::sums) * sizeof(Accumulator);
    Kokkos::parallel_for(
        "sweep: add partial sums",
        without_waiting(Teams(1, threads).set_scratch_size(0, Kokkos::PerTeam(bytes))), *this);
  }

  KOKKOS_FUNCTION void operator()(const typename Teams::member_type& team) const {
    if (resident != nullptr && resident->stopped) return;
    const int count = depth * Kernel::sums;
    int groups = 1;
    while (2 * groups * count <= threads) groups *= 2;
    auto* shared = static_cast<Accumulator*>(
        team.team_scratch(0).get_shmem(groups * count * sizeof(Accumulator)));
    for (int k = team.team_rank(); k < groups * count; k += threads) {
      shared[k] = add_every(groups * count, k, work.count * count);
    }
    for (int half = groups / 2 * count; half >= count; half /= 2) {
      team.team_barrier();
      if (team.team_rank() < half) shared[team.team_rank()] += shared[team.team_rank() + half];
    }
    team.team_barrier();
    for (int k = team.team_rank(); k < count; k += threads) totals[k] = shared[k];
    if (resident != nullptr && team.team_rank() == 0) tell_kernel(shared);
  }

  /// Loads several terms before it adds any, or each would wait for memory in turn.
  [[nodiscard]] KOKKOS_FUNCTION Accumulator add_every(int stride, int first, int end) const {
    constexpr int batch = 128 / sizeof(Accumulator);
    Accumulator total{};
    for (int at = first; at < end; at += batch * stride) {
      Accumulator terms[batch]{};
      MINIAPP_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (at + k * stride < end) terms[k] = work.partials[at + k * stride];
      }
      MINIAPP_UNROLL
      for (int k = 0; k < batch; ++k) total += terms[k];
    }
    return total;
  }

  KOKKOS_FUNCTION void tell_kernel([[maybe_unused]] const Accumulator* sums) const {
    if constexpr (CanStop<Kernel>) {
      Resident<Kernel> state = *resident;
      for (int sweep = 0; sweep < depth && !state.stopped; ++sweep) {
        SumsOf<Kernel> values;
        for (double& value : values) value = static_cast<double>(*sums++);
        state.stopped = state.kernel.after_sweep(first_sweep + sweep, values);
      }
      *resident = state;
    }
  }

  Work<Accumulator> work;
  int depth;
  Index first_sweep;
  Accumulator* totals;
  Resident<Kernel>* resident;
};

template <class Kernel>
struct MakeResident {
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *resident = {kernel, false}; }

  Kernel kernel;
  Resident<Kernel>* resident;
};

}  // namespace miniapp::sweep

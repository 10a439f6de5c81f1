#pragma once

// The convergence test of a sweep kernel, which runs where the sums are: on a GPU, on the device.

#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

/// The state of a batch of passes, in device memory. The sums of its sweeps follow it there.
template <class Kernel>
struct alignas(16) BatchState {
  [[nodiscard]] KOKKOS_FUNCTION SumsOf<Kernel>* sums() {
    return reinterpret_cast<SumsOf<Kernel>*>(this + 1);
  }

  Kernel kernel;
  /// The binary exponents of the scales of fixed-point sums.
  std::array<int, Traits<Kernel>::reductions> exponents{};
  /// The sweeps that count. The pass with the last of them may have made more.
  int sweeps = 0;
  /// The loads and stores for each cell, in the passes all of whose sweeps count.
  int accesses = 0;
  /// The kernel has asked to stop.
  bool stopped = false;
  /// Later passes do nothing: it has stopped, or the next sweep needs other scales.
  bool halted = false;
};

template <class Kernel>
struct BeginBatch {
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *state = first; }

  BatchState<Kernel> first;
  BatchState<Kernel>* state;
};

/// Takes the global sums of one pass, and tells them to the kernel sweep by sweep.
template <class Kernel>
struct Verdict {
  template <class Partial>
  KOKKOS_FUNCTION void operator()(const Partial* totals) const {
    BatchState<Kernel> now = *state;
    for (int k = 0; k < depth && !now.halted; ++k, totals += Traits<Kernel>::reductions) {
      SumsOf<Kernel> values;
      for (int s = 0; s < Traits<Kernel>::reductions; ++s) values[s] = value_of(totals[s], s, now);
      if (now.halted) break;
      state->sums()[now.sweeps++] = values;
      if (k + 1 == depth) now.accesses += accesses_of(now.kernel);
      now.halted = now.stopped = now.kernel.after_sweep(first_sweep + k, values);
    }
    *state = now;
  }

  template <class Partial>
  KOKKOS_FUNCTION static double value_of(const Partial& total, [[maybe_unused]] int sum,
                                         [[maybe_unused]] BatchState<Kernel>& now) {
    if constexpr (std::is_same_v<Partial, FixedPointSum>) {
      using Real = typename Kernel::Real;
      const int guess = now.exponents[sum];
      now.exponents[sum] = total.template right_exponent<Real>(guess);
      now.halted |= now.exponents[sum] != guess;
      return total.template value<Real>(guess);
    } else {
      return result_of<Kernel>(total, sum);
    }
  }

  int depth;
  Index first_sweep;
  BatchState<Kernel>* state;
};

}  // namespace miniapp::sweep

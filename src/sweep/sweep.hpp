#pragma once

#include <cstring>
#include <numeric>
#include <vector>

#include "miniapp/detail/sweep/contract.hpp"
#include "miniapp/detail/sweep/launcher.hpp"
#include "miniapp/detail/sweep/verdict.hpp"
#ifdef MINIAPP_GPU
#include "miniapp/detail/sweep/gpu/engine.hpp"
#include "miniapp/detail/sweep/gpu/engine3.hpp"
#else
#include "miniapp/detail/sweep/cpu/engine.hpp"
#endif

namespace miniapp::sweep {

#ifdef MINIAPP_GPU
template <class Kernel>
using DefaultEngine =
    std::conditional_t<dimensions_of<Kernel>() == 3, GpuEngine3<Kernel>, GpuEngine<Kernel>>;
#else
template <class Kernel>
using DefaultEngine = CpuEngine<Kernel>;
#endif

/// Runs the sweeps of a kernel (see kernel.hpp) with temporal blocking: several for each pass over
/// memory and each halo exchange. Fields get the same bits at any depth, on any ranks, with or
/// without overlap.
template <class Kernel, class Engine = DefaultEngine<Kernel>>
class Sweep {
  static_assert(keeps_contract<Kernel>);
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  using Passes = Launcher<Kernel, Engine>;
  using OrderFreeSum = typename Engine::OrderFreeSum;
  using PlainPartial = PartialOf<Kernel, double>;
  using OrderFreePartial = PartialOf<Kernel, OrderFreeSum>;

public:
  /// The fields come in the kernel's order, without the scratch fields. All have one halo width,
  /// which is at least `halo()`.
  using Operands = typename Passes::Operands;

  struct Outcome {
    Index sweeps = 0;
    bool stopped = false;
    /// Each sweep that was made has its sums over all ranks here, followed by its maxima.
    std::vector<SumsOf<Kernel>> sums{};
  };

  /// The depth that is used when `wanted` is asked for; 0 asks for the best.
  static int depth(int wanted) {
    return wanted > 0 ? std::min(wanted, Engine::greatest_depth) : Engine::best_depth;
  }
  static int halo(int wanted_depth) {
    return reach(wanted_depth) + Passes::margin(depth(wanted_depth));
  }
  /// How many cells away a change can be felt after one pass.
  static int reach(int wanted_depth) { return Passes::reach(depth(wanted_depth)); }

  /// `tile_rows` limits the tiles' height, for a 2-D kernel that skips tiles. Its tiles are cut for
  /// a share of the GPU if several `runs` keep that busy together.
  Sweep(const char* name, const DecompositionOf<Is::dimensions>& decomposition, int wanted_depth,
        int tile_rows = 0, int runs = 1)
      : comm_(decomposition.comm),
        is_reproducible_(Is::sums > 0 && decomposition.options.reproducible),
        depth_(depth_within(depth(wanted_depth))),
        passes_(name, decomposition, depth_, tile_rows, runs),
        global_sums_(decomposition,
                     CanStop<Kernel> ? depth_ * Is::reductions * slots_per_partial<Kernel> : 0),
        state_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sweep: batch"),
               sizeof(BatchState<Kernel>) + longest_batch * depth_ * Is::reductions *
                                                sizeof(PartialOf<Kernel, ReproducibleSum>)) {}

  /// Makes the sweeps numbered from `first_sweep`: `count` of them, or up to the one after which
  /// the kernel stops. Collective. Without sums, it does not wait for the device. A caller that has
  /// filled the evolving fields' ghost cells saves an exchange by saying how deep.
  Outcome advance(Kernel& kernel, Operands fields, Index count, Index first_sweep = 0,
                  int filled_ghosts = 0) {
    passes_.begin_series(fields, filled_ghosts);
    Outcome outcome;
    while (outcome.sweeps < count && !outcome.stopped) {
      const Batch batch{fields, first_sweep + outcome.sweeps, count - outcome.sweeps};
      if constexpr (Is::reductions == 0) {
        run_unobserved<double>(kernel, batch);
        outcome.sweeps = count;
      } else if (is_reproducible_) {
        run_observed<OrderFreePartial>(kernel, batch, outcome);
      } else {
        run_observed<PlainPartial>(kernel, batch, outcome);
      }
    }
    return outcome;
  }

  /// The depth to which `advance` has left the evolving fields' ghost cells up to date.
  [[nodiscard]] int filled_ghosts() const { return passes_.filled_ghosts(); }

  /// For a kernel without sums, on a GPU: its passes do nothing while this flag in device memory is
  /// set. That lets a solver launch them before it knows whether it has converged.
  void skip_while(const bool* halted) { halted_ = halted; }

  /// For a 2-D kernel without sums or `of_sweep`, on a GPU: its passes add this number in device
  /// memory to `cell.sweep`. That lets a `LaunchGraph` repeat them. Null ends it.
  void count_from(const Index* sweeps_before) {
    static_assert(Is::dimensions == 2 && Is::reductions == 0 && !HasSweepConstants<Kernel>,
                  "count_from is for a 2-D kernel without sums, maxima or of_sweep");
    sweeps_before_ = sweeps_before;
  }

  /// Undoes a call of `advance` with this count, whose passes were all skipped.
  void take_back(const Kernel& kernel, Operands fields, Index count) {
    for (; count > 0; count -= next_depth(count)) {
      passes_.take_back(fields);
      passes_.count_traffic(-accesses_of(kernel));
    }
  }

private:
  /// The host launches so many passes before it waits for their sums. One wait is then shared by
  /// many launches, while a stop leaves fewer than this many of them empty.
  static constexpr int longest_batch = 32;
  /// Where each round of messages makes the host wait, a long batch only wastes rounds after a
  /// stop.
  static constexpr int batch_with_waits = longest_batch / 4;

  struct Batch {
    Operands fields;
    Index first_sweep;
    Index most_sweeps;
  };

  [[nodiscard]] int depth_within(int most) const {
    return Engine::depth_within(most,
                                is_reproducible_ && std::is_same_v<OrderFreeSum, ReproducibleSum>);
  }
  [[nodiscard]] int next_depth(Index sweeps_left) const {
    return depth_within(static_cast<int>(std::min<Index>(depth_, sweeps_left)));
  }

  /// Its partial sums are not read, but a later pass that is halted leaves them to be added up. So
  /// they must be of the type that the other passes make.
  template <class Partial>
  void run_unobserved(const Kernel& kernel, const Batch& batch) {
    for (Index made = 0; made < batch.most_sweeps;) {
      const int pass_depth = next_depth(batch.most_sweeps - made);
      passes_.template run<Partial>({.kernel = kernel,
                                     .halted = halted_,
                                     .depth = pass_depth,
                                     .first_sweep = batch.first_sweep + made,
                                     .sweeps_before = sweeps_before_},
                                    batch.fields);
      passes_.count_traffic(accesses_of(kernel));
      made += pass_depth;
    }
  }

  /// No sweep depends on the sums, so one all-reduce serves a whole batch.
  template <class Partial>
  void run_observed(const Kernel& kernel, const Batch& batch,
                    Outcome& outcome) requires(!CanStop<Kernel>) {
    auto* totals = reinterpret_cast<Partial*>(state_.data());
    Index made = 0;
    for (int pass = 0; pass < longest_batch && made < batch.most_sweeps; ++pass) {
      const int pass_depth = next_depth(batch.most_sweeps - made);
      const auto partials = passes_.template run<Partial>(
          {.kernel = kernel, .depth = pass_depth, .first_sweep = batch.first_sweep + made},
          batch.fields);
      halo::add_sets("sums: add", partials,
                     halo::StoreTotals<Partial>{totals + made * Is::reductions, partials.count});
      passes_.count_traffic(accesses_of(kernel));
      made += pass_depth;
    }
    std::vector<Partial> sums(made * Is::reductions);
    device::copy_to_host(sums.data(), totals, sums.size() * sizeof(Partial));
    reduce_over_ranks(sums);
    for (auto total = sums.begin(); total != sums.end(); ++outcome.sweeps) {
      SumsOf<Kernel>& results = outcome.sums.emplace_back();
      for (int s = 0; s < Is::reductions; ++s) results[s] = result_of<Kernel>(*total++, s);
    }
  }

  template <class Partial>
  void reduce_over_ranks(std::vector<Partial>& totals) const {
    if constexpr (Is::maxima == 0) {
      comm_.sum(std::span(totals));
    } else {
      ++traffic().allreduces;
      const Timed timed("allreduce");
      comm_.sum_untimed(totals.data(), totals.size(), Summand::of<Partial>());
    }
  }

  /// The device decides when to stop, and the host takes over its verdict after the batch. The host
  /// never calls `after_sweep` again, since its arithmetic might differ from the device's.
  template <class Partial>
  void run_observed(Kernel& kernel, const Batch& batch, Outcome& outcome) requires CanStop<Kernel> {
    const std::vector<int> depths = launch_passes<Partial>(kernel, batch);

    const BatchState<Kernel> state = fetch_state(kernel, depths, outcome);
    // The sweeps of the pass with the halt are made again, up to the halt. Its input is still
    // there, since later passes have written nothing.
    Batch replay{batch.fields, batch.first_sweep, state.sweeps};
    auto pass = depths.begin();
    for (; pass != depths.end() && *pass <= replay.most_sweeps; ++pass) {
      replay.first_sweep += *pass;
      replay.most_sweeps -= *pass;
    }
    for (; pass != depths.end(); ++pass) passes_.take_back(batch.fields);
    passes_.count_traffic(state.accesses);
    kernel = state.kernel;
    exponents_ = state.exponents;
    outcome.stopped = state.stopped;
    run_unobserved<Partial>(kernel, replay);
  }

  /// Returns the depths of the passes. All ranks launch the same passes, whenever the kernel stops.
  template <class Partial>
  std::vector<int> launch_passes(const Kernel& kernel, const Batch& batch) {
    auto* state = reinterpret_cast<BatchState<Kernel>*>(state_.data());
    const BeginBatch<Kernel> begin{{kernel, exponents_}, state};
    if (on_gpu) for_each_index("sweep: begin batch", 1, begin);
    if (!on_gpu) begin(0);

    const int passes = !Engine::runs_ahead         ? 1
                       : global_sums_.runs_ahead() ? longest_batch
                                                   : batch_with_waits;
    Pass<Kernel> pass{.kernel = kernel, .resident = &state->kernel, .halted = &state->halted};
    for (int s = 0; s < Is::reductions; ++s) pass.scales[s] = std::ldexp(Real{1}, exponents_[s]);
    std::vector<int> depths;
    for (Index launched = 0; launched < batch.most_sweeps && std::ssize(depths) < passes;) {
      pass.depth = depths.emplace_back(next_depth(batch.most_sweeps - launched));
      pass.first_sweep = batch.first_sweep + launched;
      launched += pass.depth;
      const auto partials = passes_.template run<Partial>(pass, batch.fields);
      const Verdict<Kernel> verdict{pass.depth, pass.first_sweep, state};
      if (launched < batch.most_sweeps && !passes_.overlaps()) {
        global_sums_.add(partials, verdict, passes_.take_exchange(batch.fields));
      } else {
        global_sums_.add(partials, verdict);
      }
    }
    return depths;
  }

  /// Waits for the device, and appends the sums of the sweeps that count to the outcome.
  BatchState<Kernel> fetch_state(const Kernel& kernel, const std::vector<int>& depths,
                                 Outcome& outcome) const {
    BatchState<Kernel> state{kernel};
    std::vector<char> bytes(sizeof(state) +
                            std::reduce(depths.begin(), depths.end()) * sizeof(SumsOf<Kernel>));
    device::copy_to_host(bytes.data(), state_.data(), bytes.size());
    std::memcpy(static_cast<void*>(&state), bytes.data(), sizeof(state));
    outcome.sums.resize(outcome.sweeps + state.sweeps);
    std::copy_n(bytes.data() + sizeof(state), state.sweeps * sizeof(SumsOf<Kernel>),
                reinterpret_cast<char*>(outcome.sums.data() + outcome.sweeps));
    outcome.sweeps += state.sweeps;
    return state;
  }

  Communicator comm_;
  bool is_reproducible_;
  int depth_;
  Passes passes_;
  halo::GlobalSumsOf<Is::dimensions> global_sums_;
  Kokkos::View<char*, MemorySpace> state_;
  std::array<int, Is::reductions> exponents_{};
  const bool* halted_ = nullptr;
  const Index* sweeps_before_ = nullptr;
};

}  // namespace miniapp::sweep

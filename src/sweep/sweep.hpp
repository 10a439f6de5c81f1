#pragma once

#include <cstring>
#include <vector>

#include "miniapp/detail/sweep/launcher.hpp"
#include "miniapp/detail/sweep/verdict.hpp"
#ifdef MINIAPP_GPU
#include "miniapp/detail/sweep/gpu/engine.hpp"
#else
#include "miniapp/detail/sweep/cpu/engine.hpp"
#endif

namespace miniapp::sweep {

#ifdef MINIAPP_GPU
template <class Kernel>
using DefaultEngine = GpuEngine<Kernel>;
#else
template <class Kernel>
using DefaultEngine = CpuEngine<Kernel>;
#endif

/// Runs the sweeps of a kernel (see kernel.hpp) with temporal blocking: several for each pass over
/// memory and each halo exchange. Fields get the same bits at any depth, on any ranks, with or
/// without overlap.
template <class Kernel, class Engine = DefaultEngine<Kernel>>
class Sweep {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  using Passes = Launcher<Kernel, Engine>;
  using OrderFreeSum = typename Engine::OrderFreeSum;
  static_assert(std::is_trivially_copyable_v<Kernel>);
  static_assert(!CanStop<Kernel> || Is::count(Role::tally) == 0 || Engine::greatest_depth == 1,
                "a stop within a pass is replayed, which a tally would count twice");

public:
  /// In the kernel's order, without the scratch fields. All have one halo width, at least `halo()`.
  using Operands = typename Passes::Operands;

  struct Outcome {
    Index sweeps = 0;
    bool stopped = false;
    /// Over all ranks, for each sweep that was made.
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

  /// `tile_rows` limits the tiles' height, for a kernel that skips tiles.
  Sweep(const char* name, const Decomposition& decomposition, int wanted_depth, int tile_rows = 0)
      : comm_(decomposition.comm),
        is_reproducible_(Is::sums > 0 && decomposition.options.reproducible),
        depth_(depth_within(depth(wanted_depth))),
        passes_(name, decomposition, depth_, tile_rows),
        global_sums_(decomposition, CanStop<Kernel> ? depth_ * Is::sums : 0),
        state_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sweep: batch"),
               sizeof(BatchState<Kernel>) +
                   longest_batch * depth_ * Is::sums * sizeof(ReproducibleSum)) {}

  /// Makes the sweeps numbered from `first_sweep`: `count` of them, or up to the one after which
  /// the kernel stops. Collective. Without sums, it does not wait for the device. A caller that has
  /// filled the evolving fields' ghost cells saves an exchange by saying how deep.
  Outcome advance(Kernel& kernel, Operands fields, Index count, Index first_sweep = 0,
                  int filled_ghosts = 0) {
    passes_.begin_series(fields, filled_ghosts);
    Outcome outcome;
    while (outcome.sweeps < count && !outcome.stopped) {
      const Batch batch{fields, first_sweep + outcome.sweeps, count - outcome.sweeps};
      if constexpr (Is::sums == 0) {
        run_unobserved<double>(kernel, batch);
        outcome.sweeps = count;
      } else if (is_reproducible_) {
        run_observed<OrderFreeSum>(kernel, batch, outcome);
      } else {
        run_observed<double>(kernel, batch, outcome);
      }
    }
    return outcome;
  }

  /// The depth to which `advance` has left the evolving fields' ghost cells up to date.
  [[nodiscard]] int filled_ghosts() const { return passes_.filled_ghosts(); }

  /// For a kernel without sums, on a GPU: its passes do nothing while this flag in device memory is
  /// set. That lets a solver queue them before it knows whether it has converged.
  void skip_while(const bool* halted) { halted_ = halted; }

  /// Undoes a call of `advance` with this count, whose passes were all skipped.
  void take_back(const Kernel& kernel, Operands fields, Index count) {
    for (; count > 0; count -= next_depth(count)) {
      passes_.take_back(fields);
      passes_.count_traffic(kernel, -1);
    }
  }

private:
  /// Passes between two looks at the sums, when the host need not see each.
  static constexpr int longest_batch = 32;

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
  template <class Accumulator>
  void run_unobserved(const Kernel& kernel, const Batch& batch) {
    for (Index made = 0; made < batch.most_sweeps;) {
      const int pass_depth = next_depth(batch.most_sweeps - made);
      passes_.template run<Accumulator>({.kernel = kernel,
                                         .halted = halted_,
                                         .depth = pass_depth,
                                         .first_sweep = batch.first_sweep + made},
                                        batch.fields);
      passes_.count_traffic(kernel);
      made += pass_depth;
    }
  }

  /// No sweep depends on the sums, so one all-reduce serves a whole batch.
  template <class Accumulator>
  void run_observed(const Kernel& kernel, const Batch& batch,
                    Outcome& outcome) requires(!CanStop<Kernel>) {
    auto* totals = reinterpret_cast<Accumulator*>(state_.data());
    Index made = 0;
    for (int pass = 0; pass < longest_batch && made < batch.most_sweeps; ++pass) {
      const int pass_depth = next_depth(batch.most_sweeps - made);
      const auto partials = passes_.template run<Accumulator>(
          {.kernel = kernel, .depth = pass_depth, .first_sweep = batch.first_sweep + made},
          batch.fields);
      halo::add_sets("sums: add", partials,
                     halo::StoreTotals<Accumulator>{totals + made * Is::sums, partials.count});
      passes_.count_traffic(kernel);
      made += pass_depth;
    }
    std::vector<Accumulator> sums(made * Is::sums);
    device::copy_to_host(sums.data(), totals, sums.size() * sizeof(Accumulator));
    comm_.sum(std::span(sums));
    for (auto total = sums.begin(); total != sums.end(); ++outcome.sweeps) {
      for (double& sum : outcome.sums.emplace_back()) sum = static_cast<double>(*total++);
    }
  }

  /// The device decides when to stop, and the host takes over its verdict after the batch.
  template <class Accumulator>
  void run_observed(Kernel& kernel, const Batch& batch, Outcome& outcome) requires CanStop<Kernel> {
    const std::vector<int> depths = queue_passes<Accumulator>(kernel, batch);
    const Index first = outcome.sweeps;
    const BatchState<Kernel> state = fetch_state(kernel, depths, outcome);
    // The sweeps of the pass with the halt are made again, up to the halt. Its input is still
    // there, since later passes have written nothing.
    Batch replay{batch.fields, batch.first_sweep, state.sweeps};
    auto pass = depths.begin();
    for (Index k = first; pass != depths.end() && *pass <= replay.most_sweeps; k += *pass++) {
      passes_.count_traffic(kernel);
      // The fields that a pass touches can depend on the sums before it.
      if (Is::count(Role::tally) > 0) kernel.after_sweep(replay.first_sweep, outcome.sums[k]);
      replay.first_sweep += *pass;
      replay.most_sweeps -= *pass;
    }
    for (; pass != depths.end(); ++pass) passes_.take_back(batch.fields);
    kernel = state.kernel;
    exponents_ = state.exponents;
    outcome.stopped = state.stopped;
    run_unobserved<Accumulator>(kernel, replay);
  }

  /// Returns their depths. All ranks queue the same passes, whenever the kernel stops.
  template <class Accumulator>
  std::vector<int> queue_passes(const Kernel& kernel, const Batch& batch) {
    auto* state = reinterpret_cast<BatchState<Kernel>*>(state_.data());
    const BeginBatch<Kernel> begin{{kernel, exponents_}, state};
    if (on_gpu) for_each_index("sweep: begin batch", 1, begin);
    if (!on_gpu) begin(0);
    // Where each round makes the host wait, a long batch only wastes rounds after the stop.
    const int passes = !Engine::runs_ahead ? 1 : global_sums_.runs_ahead() ? longest_batch : 8;
    Pass<Kernel> pass{.kernel = kernel, .resident = &state->kernel, .halted = &state->halted};
    for (int s = 0; s < Is::sums; ++s) pass.scales[s] = std::ldexp(Real{1}, exponents_[s]);
    std::vector<int> depths;
    for (Index queued = 0; queued < batch.most_sweeps && std::ssize(depths) < passes;) {
      pass.depth = depths.emplace_back(next_depth(batch.most_sweeps - queued));
      pass.first_sweep = batch.first_sweep + queued;
      queued += pass.depth;
      const auto partials = passes_.template run<Accumulator>(pass, batch.fields);
      const Verdict<Kernel> verdict{pass.depth, pass.first_sweep, state};
      if (queued < batch.most_sweeps && !passes_.overlaps()) {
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
  halo::GlobalSums global_sums_;
  Kokkos::View<char*, MemorySpace> state_;
  std::array<int, Is::sums> exponents_{};
  const bool* halted_ = nullptr;
};

}  // namespace miniapp::sweep

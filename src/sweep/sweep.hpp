#pragma once

#include <initializer_list>
#include <map>
#include <stdexcept>
#include <vector>

#include "core/timers.hpp"
#include "sweep/ghosts.hpp"
#include "sweep/totals.hpp"
#ifdef MINIAPP_GPU
#include "sweep/gpu_engine.hpp"
#else
#include "sweep/cpu_engine.hpp"
#endif

namespace miniapp::sweep {

#ifdef MINIAPP_GPU
template <class Kernel>
using DefaultEngine = GpuEngine<Kernel>;
#else
template <class Kernel>
using DefaultEngine = CpuEngine<Kernel>;
#endif

/// A field as `advance` takes it: a DoubleBuffer if it is evolving, else a Field.
template <class Real>
struct Operand {
  Operand(DoubleBuffer<Real>& both) : field(&both.current), buffers(&both) {}
  Operand(const Field<Real>& single) : field(&single) {}

  const Field<Real>* field;
  DoubleBuffer<Real>* buffers = nullptr;
};

/// Runs the sweeps of a kernel (see kernel.hpp), several for each pass over memory and each halo
/// exchange. Fields get the same bits at any depth, on any ranks, with or without overlap.
template <class Kernel, class Engine = DefaultEngine<Kernel>>
class Sweep {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static_assert(std::is_trivially_copyable_v<Kernel>);
  static_assert(!CanStop<Kernel> || Is::count(Role::tally) == 0 || Engine::greatest_depth == 1,
                "a stop within a pass is replayed, which a tally would count twice");

public:
  /// In the kernel's order, without the scratch fields. All have one halo width, at least `halo()`.
  using Operands = std::initializer_list<Operand<Real>>;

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
    return Schedule<Kernel, Engine::greatest_depth>(depth(wanted_depth)).halo.widest();
  }

  /// `tile_rows` limits the tiles' height, for a kernel that skips tiles.
  Sweep(const char* name, const Decomposition& decomposition, int wanted_depth, int tile_rows = 0)
      : name_(name),
        decomposition_(decomposition),
        exact_(Is::sums > 0 && decomposition.options.reproducible),
        depth_(Engine::depth_within(depth(wanted_depth), exact_)),
        halo_(halo(depth_)),
        tile_rows_(tile_rows),
        ghosts_(exchanged(), depth_, halo_, works_in_place()),
        resident_(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sweep: kernel"),
                  sizeof(Resident<Kernel>)),
        totals_("sweep: totals", passes_in_batch * depth_ * Is::sums) {
    tiles_for(depth_);
  }

  /// Makes the sweeps numbered from `first_sweep`: `count` of them, or up to the one after which
  /// the kernel stops. Collective. Without sums, it does not wait for the device.
  Outcome advance(Kernel& kernel, Operands fields, Index count, Index first_sweep = 0) {
    check(fields);
    Outcome outcome;
    while (outcome.sweeps < count && !outcome.stopped) {
      const Batch batch{fields, first_sweep + outcome.sweeps, count - outcome.sweeps};
      if constexpr (Is::sums == 0) {
        run_unobserved(kernel, batch);
        outcome.sweeps = count;
      } else if (exact_) {
        run_observed<ExactSum>(kernel, batch, outcome);
      } else {
        run_observed<double>(kernel, batch, outcome);
      }
    }
    ghosts_.end_series();
    return outcome;
  }

private:
  /// Passes between two looks at the sums, when the host need not see each.
  static constexpr int passes_in_batch = 32;

  struct Batch {
    Operands fields;
    Index first_sweep;
    Index most_sweeps;
  };

  struct Tiles {
    int early;
    Kokkos::View<Tile*, MemorySpace> all;
    /// Room for either kind of sum.
    Kokkos::View<ExactSum*, MemorySpace> partials;
  };

  [[nodiscard]] bool wraps_rows() const {
    return Engine::wraps_rows && decomposition_.periodic.y && decomposition_.comm.size() == 1 &&
           decomposition_.cells().y >= halo_;
  }

  /// Overlap needs the second buffers, since the strips along the border come last.
  [[nodiscard]] bool works_in_place() const {
    return Engine::works_in_place &&
           (!decomposition_.options.overlap || decomposition_.comm.size() == 1);
  }

  [[nodiscard]] Decomposition exchanged() const {
    Decomposition mesh = decomposition_;
    if (wraps_rows()) mesh.periodic.y = false;
    return mesh;
  }

  void check(Operands fields) const {
    bool fit = std::ssize(fields) == Is::fields - Is::count(Role::scratch);
    for (int f = 0; fit && f < std::ssize(fields); ++f) {
      const Operand<Real>& operand = fields.begin()[f];
      fit = (operand.buffers != nullptr) == Is::is(f, Role::evolving) &&
            operand.field->halo() >= halo_ &&
            operand.field->pitch() == fields.begin()->field->pitch();
    }
    if (!fit) throw std::logic_error(std::string("these fields do not fit the kernel ") + name_);
  }

  const Tiles& tiles_for(int pass_depth) {
    if (!tiles_.contains(pass_depth)) {
      const Tiling tiling = tile_subdomain(decomposition_, halo_, [&](const Box& region) {
        if constexpr (Engine::works_in_place) {
          if (works_in_place()) return engine_.cut_in_place(region);
        }
        Cut cut = engine_.cut(region, pass_depth);
        if (tile_rows_ > 0) {
          cut.bands = std::max(cut.bands, ceil_divide<Index>(region.height(), tile_rows_));
          cut.rim_first = true;
        }
        return cut;
      });
      tiles_[pass_depth] = {tiling.early, to_device("sweep: tiles", tiling.tiles),
                            Kokkos::View<ExactSum*, MemorySpace>(
                                "sweep: partials", tiling.tiles.size() * pass_depth * Is::sums)};
    }
    return tiles_.at(pass_depth);
  }

  [[nodiscard]] int next_depth(Index sweeps_left) const {
    return Engine::depth_within(static_cast<int>(std::min<Index>(depth_, sweeps_left)), exact_);
  }

  static void swap_buffers(Operands fields) {
    for (const Operand<Real>& operand : fields) {
      if (operand.buffers != nullptr) operand.buffers->swap();
    }
  }

  void start_fetching(Operands fields) {
    ghosts_.start([&](int f) { return *fields.begin()[f].field; });
  }

  /// Exchanges halos and queues one pass. Returns where it leaves its partial sums.
  template <class Accumulator>
  Work<Accumulator> run_pass(Pass<Kernel> pass, Operands fields) {
    const Box owned = decomposition_.owned();
    pass.frame = {walls_of(decomposition_), static_cast<int>(owned.x0), static_cast<int>(owned.y0)};
    pass.pitch = static_cast<int>(fields.begin()->field->pitch());
    for (int k = 0; k < pass.depth; ++k) {
      pass.of_sweeps[k] = sweep_constants(pass.kernel, pass.first_sweep + k);
    }
    pass.period = wraps_rows() ? static_cast<int>(owned.height()) : 0;
    for (int f = 0; f < std::ssize(fields); ++f) {
      const auto [field, buffers] = fields.begin()[f];
      pass.inputs[f] = field->origin();
      pass.outputs[f] = (buffers != nullptr ? buffers->spare : *field).origin();
    }
    const Tiles& tiles = tiles_for(pass.depth);
    const Work<Accumulator> work{tiles.all.data(), static_cast<int>(tiles.all.size()),
                                 reinterpret_cast<Accumulator*>(tiles.partials.data())};
    const auto run_tiles = [&](int from, int to) {
      if (from == to) return;
      engine_.run(name_, pass,
                  Work<Accumulator>{work.tiles + from, to - from,
                                    work.partials + from * pass.depth * Is::sums});
    };
    start_fetching(fields);
    run_tiles(0, tiles.early);
    ghosts_.finish();
    if constexpr (Engine::works_in_place) {
      if (works_in_place()) {
        engine_.run_in_place(name_, pass, work);
        return work;
      }
    }
    run_tiles(tiles.early, work.count);
    swap_buffers(fields);
    return work;
  }

  void count_traffic(const Kernel& kernel) const {
    int accesses = 2 * Is::count(Role::evolving) + Is::count(Role::constant);
    for (int f = 0; f < Is::fields; ++f) {
      if (Is::is(f, Role::tally) && uses_tally(kernel, f)) accesses += 2;
    }
    traffic().memory_bytes +=
        static_cast<double>(decomposition_.owned().cells()) * accesses * sizeof(Real);
  }

  void run_unobserved(const Kernel& kernel, const Batch& batch) {
    for (Index made = 0; made < batch.most_sweeps;) {
      const int pass_depth = next_depth(batch.most_sweeps - made);
      run_pass<double>(
          {.kernel = kernel, .depth = pass_depth, .first_sweep = batch.first_sweep + made},
          batch.fields);
      count_traffic(kernel);
      made += pass_depth;
    }
  }

  /// Queues some passes, and then fetches the global sums of all their sweeps.
  template <class Accumulator>
  std::vector<Accumulator> run_and_sum(const Kernel& kernel, const Batch& batch,
                                       std::vector<int>& depths) {
    const bool is_resident =
        CanStop<Kernel> && Engine::runs_ahead && decomposition_.comm.size() == 1;
    auto* resident = is_resident ? reinterpret_cast<Resident<Kernel>*>(resident_.data()) : nullptr;
    if constexpr (CanStop<Kernel>) {
      if (is_resident) for_each_index("sweep: upload", 1, MakeResident<Kernel>{kernel, resident});
    }
    const int passes = is_resident || !CanStop<Kernel> ? passes_in_batch : 1;
    auto* totals = reinterpret_cast<Accumulator*>(totals_.data());
    Index queued = 0;
    while (queued < batch.most_sweeps && std::ssize(depths) < passes) {
      const Pass<Kernel> pass{.kernel = kernel,
                              .resident = resident,
                              .depth = depths.emplace_back(next_depth(batch.most_sweeps - queued)),
                              .first_sweep = batch.first_sweep + queued};
      AddPartials<Kernel, Accumulator>{run_pass<Accumulator>(pass, batch.fields), pass.depth,
                                       pass.first_sweep, totals + queued * Is::sums, resident}
          .launch();
      queued += pass.depth;
    }
    std::vector<Accumulator> sums(queued * Is::sums);
    device::copy_to_host(sums.data(), totals, sums.size() * sizeof(Accumulator));
    // No pass in place is replayed, so the next one's ghost cells can travel beside the sums.
    if (works_in_place() && queued < batch.most_sweeps) start_fetching(batch.fields);
    decomposition_.comm.sum(std::span(sums));
    return sums;
  }

  /// The host's kernel goes through the same sums as a resident one, and so stops where it did.
  template <class Accumulator>
  void run_observed(Kernel& kernel, const Batch& batch, Outcome& outcome) {
    std::vector<int> depths;
    const std::vector<Accumulator> totals = run_and_sum<Accumulator>(kernel, batch, depths);
    auto total = totals.begin();
    Index sweep = batch.first_sweep;
    Batch replay{batch.fields, 0, 0};
    for (const int pass_depth : depths) {
      int made = 0;
      if (!outcome.stopped) count_traffic(kernel);
      for (; made < pass_depth && !outcome.stopped; ++made, ++sweep, ++outcome.sweeps) {
        SumsOf<Kernel>& sums = outcome.sums.emplace_back();
        for (double& sum : sums) sum = static_cast<double>(*total++);
        if constexpr (CanStop<Kernel>) outcome.stopped = kernel.after_sweep(sweep, sums);
      }
      // Passes after a stop have written nothing. The one with the stop still has its input.
      if (made < pass_depth) swap_buffers(batch.fields);
      if (made > 0 && made < pass_depth) replay = {batch.fields, sweep - made, made};
    }
    run_unobserved(kernel, replay);
  }

  const char* name_;
  Decomposition decomposition_;
  bool exact_;
  int depth_;
  int halo_;
  int tile_rows_;
  Engine engine_;
  GhostFetcher<Kernel> ghosts_;
  std::map<int, Tiles> tiles_;
  Kokkos::View<char*, MemorySpace> resident_;
  Kokkos::View<ExactSum*, MemorySpace> totals_;
};

}  // namespace miniapp::sweep

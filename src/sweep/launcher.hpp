#pragma once

// Launches the passes of a kernel, and exchanges halos when a pass needs them.

#include <initializer_list>
#include <map>
#include <tuple>
#include <vector>

#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/sweep/ghosts.hpp"
#include "miniapp/detail/sweep/operand.hpp"
#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

/// Buffers are counted in reproducible sums, and a partial result takes so many of them at most.
template <class Kernel>
inline constexpr int slots_per_partial =
    ceil_divide<int>(sizeof(PartialOf<Kernel, ReproducibleSum>), sizeof(ReproducibleSum));

template <class Kernel, class Engine>
class Launcher {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr int D = Is::dimensions;
  using Mesh = DecompositionOf<D>;

public:
  using Operands = std::initializer_list<Operand<Real, D>>;

  /// The ghost cells that one pass reads.
  static int reach(int depth) {
    return Schedule<Kernel, Engine::greatest_depth>(depth).halo.widest();
  }
  /// The ghost cells that a pass computes as well, so that the next passes need no exchange.
  static int margin(int depth) {
    return round_up((Engine::passes_per_exchange(depth) - 1) * reach(depth),
                    Engine::margin_multiple);
  }

  Launcher(const char* name, const Mesh& mesh, int depth, int tile_rows, [[maybe_unused]] int runs)
      : name_(name),
        mesh_(mesh),
        margin_(mesh.is_distributed() ? margin(depth) : 0),
        halo_(reach(depth) + margin_),
        tile_rows_(tile_rows),
        ghosts_(exchanged(), depth, halo_, works_in_place()) {
    if constexpr (requires { engine_.share_among(runs); }) engine_.share_among(runs);
    for (int shallower = 0; shallower <= depth; ++shallower) reaches_.push_back(reach(shallower));
    tiles_for(depth, margin_, overlaps());
  }

  [[nodiscard]] bool overlaps() const { return mesh_.options.overlap && mesh_.is_distributed(); }
  /// The depth to which the evolving fields' ghost cells are up to date.
  [[nodiscard]] int filled_ghosts() const { return filled_; }

  void begin_series(Operands fields, int filled_ghosts) {
    check_operands<Real, D>(name_, Kernel::roles, fields, mesh_.owned(), halo_);
    ghosts_.begin_series();
    filled_ = filled_ghosts;
  }

  /// The next pass's exchange, for the caller to carry out.
  halo::Rider<Real, D> take_exchange(Operands fields) {
    filled_ = halo_;
    return ghosts_.next([&](int f) { return *fields.begin()[f].field; });
  }

  /// Launches one pass. Returns where it leaves its partial sums.
  template <class Partial>
  halo::Partials<Partial> run(Pass<Kernel> pass, Operands fields) {
    describe(pass, fields);
    const bool needs_exchange = filled_ < reaches_[pass.depth];
    const int left_filled =
        std::min((needs_exchange ? halo_ : filled_) - reaches_[pass.depth], margin_);
    const Tiles& tiles = tiles_for(pass.depth, round_up(left_filled, Engine::margin_multiple),
                                   needs_exchange && overlaps());
    const Work<Partial, D> work{tiles.all.data(), static_cast<int>(tiles.all.size()),
                                reinterpret_cast<Partial*>(tiles.partials.data())};
    const int sums = pass.depth * Is::reductions;
    const auto run_tiles = [&](int from, int to, const ExecutionSpace& stream) {
      if (from == to) return;
      engine_.run(name_, pass,
                  Work<Partial, D>{work.tiles + from, to - from, work.partials + from * sums},
                  stream);
    };
    if (needs_exchange && overlaps()) {
      const halo::Rider<Real, D> due = take_exchange(fields);
      due.exchange.start(due.fields);
      run_tiles(0, tiles.early, stream_);
      due.exchange.finish(
          [&](const ExecutionSpace& stream) { run_tiles(tiles.early, work.count, stream); });
    } else {
      if (needs_exchange) {
        const halo::Rider<Real, D> due = take_exchange(fields);
        due.exchange(due.fields);
      }
      if (!works_in_place()) run_tiles(0, work.count, stream_);
      if constexpr (Engine::works_in_place) {
        if (works_in_place()) engine_.run_in_place(name_, pass, work);
      }
    }
    filled_ = left_filled;
    swap_buffers(fields);
    return {work.partials, work.count, sums};
  }

  /// Undoes a pass that did nothing, or whose input is still wanted.
  void take_back(Operands fields) {
    swap_buffers(fields);
    filled_ = 0;
  }

  /// Counts the memory traffic of passes that made so many accesses to each cell.
  void count_traffic(int accesses) const {
    traffic().memory_bytes += static_cast<double>(mesh_.owned().cells()) * accesses * sizeof(Real);
  }

private:
  struct Tiles {
    int early;
    Kokkos::View<TileOf<D>*, MemorySpace> all;
    /// It has room for any kind of partial result.
    Kokkos::View<ReproducibleSum*, MemorySpace> partials;
  };

  [[nodiscard]] bool wraps_rows() const {
    return Engine::wraps_rows && mesh_.periodic.y && !mesh_.is_distributed() &&
           mesh_.cells().y >= halo_;
  }

  /// Overlap needs the second buffers, since the strips along the border come last.
  [[nodiscard]] bool works_in_place() const { return Engine::works_in_place && !overlaps(); }

  [[nodiscard]] Mesh exchanged() const {
    Mesh mesh = mesh_;
    if (wraps_rows()) mesh.periodic.y = false;
    return mesh;
  }

  void describe(Pass<Kernel>& pass, Operands fields) const {
    pass.frame = frame_of(mesh_);
    pass.plane_pitch = fields.begin()->field->plane_pitch();
    pass.pitch = static_cast<int>(fields.begin()->field->pitch());
    for (int k = 0; k < pass.depth; ++k) {
      pass.of_sweeps[k] = sweep_constants(pass.kernel, pass.first_sweep + k);
    }
    pass.period = wraps_rows() ? static_cast<int>(mesh_.owned().height()) : 0;
    for (int f = 0; f < std::ssize(fields); ++f) {
      const auto [field, buffers] = fields.begin()[f];
      pass.inputs[f] = field->origin();
      pass.outputs[f] = (buffers != nullptr ? buffers->spare : *field).origin();
    }
  }

  [[nodiscard]] TilingOf<D> tiling_for(int depth, [[maybe_unused]] int ghost_layers,
                                       int border) const {
    if constexpr (D == 3) {
      return tile_subdomain(mesh_, border,
                            [&](const Box3& region) { return engine_.cut(region, depth); });
    } else {
      return tile_subdomain(mesh_, {ghost_layers, Engine::margin_multiple}, border,
                            [&](const Box& region) { return cut_of(region, depth); });
    }
  }

  [[nodiscard]] Cut cut_of(const Box& region, int depth) const {
    if constexpr (Engine::works_in_place) {
      if (works_in_place()) return engine_.cut_in_place(region);
    }
    Cut cut = engine_.cut(region, depth);
    if (tile_rows_ > 0) {
      cut.bands = std::max(cut.bands, ceil_divide<Index>(region.height(), tile_rows_));
    }
    return cut;
  }

  const Tiles& tiles_for(int depth, int ghost_layers, bool interior_first) {
    const auto [entry, is_new] = tiles_.try_emplace({depth, ghost_layers, interior_first});
    if (!is_new) return entry->second;
    const TilingOf<D> tiling =
        tiling_for(depth, ghost_layers, interior_first ? reaches_[depth] : 0);
    return entry->second = {tiling.early, to_device("sweep: tiles", tiling.tiles),
                            Kokkos::View<ReproducibleSum*, MemorySpace>(
                                "sweep: partials", tiling.tiles.size() * depth * Is::reductions *
                                                       slots_per_partial<Kernel>)};
  }

  void swap_buffers(Operands fields) const {
    for (const Operand<Real, D>& operand : fields) {
      if (operand.buffers != nullptr && !works_in_place()) operand.buffers->swap();
    }
  }

  const char* name_;
  Mesh mesh_;
  int margin_;
  int halo_;
  int tile_rows_;
  /// The index is the depth of a pass.
  std::vector<int> reaches_;
  int filled_ = 0;
  Engine engine_;
  ExecutionSpace stream_ = run_stream();
  GhostFetcher<Kernel> ghosts_;
  std::map<std::tuple<int, int, bool>, Tiles> tiles_;
};

}  // namespace miniapp::sweep

#pragma once

// The GPU form of a 3-D pass. A thread block marches up through the planes of a tile, and each
// thread keeps a patch of every level's recent planes in registers. Only the edges of the patches
// travel: between lanes by shuffles, and between warps through shared memory.

#include <cstdint>
#include <type_traits>

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/gpu/fringe.hpp"
#include "miniapp/detail/sweep/histories.hpp"
#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

/// One thread's part of one tile.
template <class Kernel, int Depth, class Partial, class Blocks>
class Patch {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  /// A thread adds a few hundred planes at most, so the kernel's own precision will do.
  using Sum = std::conditional_t<reproducible, ReproducibleSum, Real>;
  /// Memory or reproducible sums limit the speed of other passes, and each variant takes long to
  /// compile.
  static constexpr bool has_sides_variant = Depth >= 2 && !reproducible;
  static constexpr bool has_interior_variant = Depth >= 3 && !reproducible;
  /// Three planes in each turn of a loop rotate those of a stencil of radius 1 without moves.
  static constexpr int planes_unrolled = 3;
  /// Two steps take longer than a trip to memory.
  static constexpr int prefetch_planes = 2;
  static constexpr int columns = patch_columns;
  static constexpr int rows = Kernel::tuning.gpu_rows;
  static constexpr int warps = Kernel::tuning.gpu_warps;
  static constexpr int lanes = Blocks::lanes;
  static constexpr int results = Depth * Is::reductions;
  static constexpr Histories<Kernel, Depth> plan{Depth};
  static constexpr SharedRows<Kernel, Depth> sharing{};
  static constexpr int lag = plan.schedule.lag;
  static constexpr int rows_of_warp = sharing.rows_of_warp;
  static constexpr int halo_west = round_up(plan.schedule.halo.west, int{columns});
  static constexpr int halo_east = plan.schedule.halo.east;
  static constexpr int halo_south = plan.schedule.halo.south;
  static constexpr int halo_north = plan.schedule.halo.north;
  static constexpr int halo_below = plan.schedule.halo.below;
  static constexpr int halo_above = plan.schedule.halo.above;
  static constexpr int ring_bytes = sharing.bytes_of_block();
  static constexpr int stored_fields = Is::fields - Is::count(Role::scratch);
  /// It has a bit for each cell of the patch, row by row.
  using CellBits = std::uint32_t;

  enum class Variant {
    interior,  ///< It knows nothing of the boundary.
    sides,     ///< It minds the boundary in x and y.
    general,   ///< It also minds that in z, and a tile that ends within a patch's row.
  };

  struct alignas(columns * sizeof(Real)) Row {
    Real values[columns];
  };
  struct Plane {
    Row rows[Patch::rows];
  };

public:
  static constexpr int shared_bytes = std::max<int>(ring_bytes, sizeof(Partial) * warps * results);

  KOKKOS_FORCEINLINE_FUNCTION Patch(const Pass<Kernel>& pass, const Kernel& kernel,
                                    const Tile3& tile, int warp, int lane, void* shared)
      : pass_(pass),
        kernel_(kernel),
        tile_(tile),
        warp_(warp),
        lane_(lane),
        shared_(shared),
        i_(tile.x0 - halo_west + lane * columns),
        j_(tile.y0 - halo_south + warp * rows),
        owned_(cells_within(tile)),
        inside_(cells_within(pass.frame.boundary)) {
    // Threads beyond the halo repeat the last loads that are needed.
    const int column = std::min(i_, round_down(tile.x1 + halo_east - 1, int{columns})) - x0();
    for (int row = 0; row < rows; ++row) {
      const Index j = std::min(j_ + row, tile.y1 + halo_north - 1);
      row_bytes_[row] = static_cast<unsigned>(((j - y0()) * pass.pitch + column) * sizeof(Real));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void march(Partial* partials) {
    const Tile3& boundary = pass_.frame.boundary;
    const bool is_interior = x0() > boundary.x0 && x0() + lanes * columns < boundary.x1 &&
                             y0() > boundary.y0 && y0() + warps * rows < boundary.y1;
    const int first = tile_.z0 - halo_below;
    next_load_ = bytes_to(first);
    front_ = bytes_to(first);
    load(first);
    unrolled<Depth * Is::maxima>([&]<int K>() { maxima_[K] = identity_of<Kernel>(Is::sums); });
    if constexpr (has_interior_variant) {
      if (is_interior) march_from<Variant::interior>(first);
    }
    if (!has_interior_variant || !is_interior) march_from<Variant::sides>(first);
    if constexpr (results > 0) reduce_over_block(partials);
  }

private:
  /// The block's first column and row, in its halo.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int x0() const { return tile_.x0 - halo_west; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int y0() const { return tile_.y0 - halo_south; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index bytes_to(int k) const {
    return (k * pass_.plane_pitch + Index{y0()} * pass_.pitch + x0()) * Index{sizeof(Real)};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index plane_step() const {
    return pass_.plane_pitch * Index{sizeof(Real)};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row* row_at(Real* origin, Index plane, int row) const {
    return reinterpret_cast<Row*>(reinterpret_cast<char*>(origin) + plane + row_bytes_[row]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION CellBits cells_within(const Tile3& box) const {
    CellBits bits = 0;
    for (int n = 0; n < rows * columns; ++n) {
      const int i = i_ + n % columns;
      const int j = j_ + n / columns;
      if (i >= box.x0 && i < box.x1 && j >= box.y0 && j < box.y1) bits |= CellBits{1} << n;
    }
    return bits;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool owns(int row, int column) const {
    return (owned_ >> (row * columns + column) & 1U) != 0;
  }

  /// The general variant makes the steps that the faster one cannot, and the last few.
  template <Variant Faster>
  KOKKOS_FORCEINLINE_FUNCTION void march_from(int first) {
    const Tile3& boundary = pass_.frame.boundary;
    const int end = tile_.z1 + lag;
    for (int front = first; front < end; ++front) {
      if constexpr (has_sides_variant) {
        if ((tile_.x1 - tile_.x0) % columns == 0 && front - lag > boundary.z0) {
          const int last = std::min(end, boundary.z1) - planes_unrolled;
          for (; front < last; front += planes_unrolled) {
            unrolled<planes_unrolled>([&]<int K>() { advance<Faster>(front + K); });
          }
        }
      }
      advance<Variant::general>(front);
    }
  }

  template <Variant InVariant>
  KOKKOS_FORCEINLINE_FUNCTION void advance(int front) {
    unrolled<Is::fields>([&]<int F>() { remember<-1, F>(ahead_[F]); });
    load(front + 1);
    unrolled<Depth * Is::stages>([&]<int Level>() { compute<Level, InVariant>(front); });
    ++step_;
    front_ += plane_step();
    if (rows_of_warp > 0) Blocks::barrier();
  }

  template <int F>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_stored() const {
    if constexpr (Is::is(F, Role::accumulator)) {
      return uses_accumulator(kernel_, F) && owned_ != 0;
    } else {
      return !Is::is(F, Role::scratch);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(int k) {
    const Index later =
        next_load_ + (k + prefetch_planes < tile_.z1 ? prefetch_planes * plane_step() : 0);
    unrolled<stored_fields * rows>([&]<int N>() {
      constexpr int f = N / rows;
      if (!is_stored<f>()) return;
      ahead_[f].rows[N % rows] = *row_at(pass_.inputs[f], next_load_, N % rows);
      prefetch(row_at(pass_.inputs[f], later, N % rows));
    });
    if (k + 1 < tile_.z1 + halo_above) next_load_ += plane_step();
  }

  template <int F, bool MayBeRagged>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Plane& plane, int behind_front) const {
    unrolled<rows>([&]<int R>() {
      Row* target = row_at(pass_.outputs[F], front_ - behind_front * plane_step(), R);
      if (owns(R, MayBeRagged ? 1 : 0)) *target = plane.rows[R];
      if (MayBeRagged && owns(R, 0) && !owns(R, 1)) target->values[0] = plane.rows[R].values[0];
    });
  }

  /// The first row of the slot that a warp filled so many steps ago, in a ring of this shape.
  template <int Slots, int Rows, int Age>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row* slot_of(int warp) const {
    const int slot = static_cast<int>((step_ + Slots - Age) % Slots);
    return static_cast<Row*>(shared_) + (warp * rows_of_warp + slot * Rows) * lanes + lane_;
  }

  template <int Writer, int F>
  KOKKOS_FORCEINLINE_FUNCTION void remember(const Plane& plane) {
    constexpr int first = plan.spans[Writer + 1][F].first;
    constexpr int last = first + plan.spans[Writer + 1][F].rows - 1;
    unrolled<last - first>([&]<int K>() { history_[last - K] = history_[last - K - 1]; });
    history_[first] = plane;
    unrolled<rows>([&]<int R>() {
      constexpr auto ring = sharing.rings[Writer + 1][F];
      if constexpr (ring.has(R)) {
        constexpr int place = ring.place_of(R);
        slot_of<ring.slots, ring.rows(), 0>(warp_)[place * lanes] = plane.rows[R];
      }
    });
  }

  /// All that one level reads, in the patch and around it.
  template <int Level>
  struct Inputs {
    static constexpr Fringe<Kernel, Level % Is::stages> fringe{};
    static constexpr int row_count = fringe.rows.count;
    static constexpr int cell_count = fringe.cells.count;

    template <int F, int Column, int R, int Dz>
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real at() const {
      if constexpr (Column < 0 || Column >= columns) {
        constexpr int place = fringe.cells.find({F, Column, R, Dz});
        return fringe_cells[place];
      } else if constexpr (R < 0 || R >= rows) {
        constexpr int place = fringe.rows.find({F, 0, R, Dz});
        return fringe_rows[place].values[Column];
      } else {
        constexpr int place = plan.row_read_by(Level, F, Dz);
        return history[place].rows[R].values[Column];
      }
    }

    const Plane* history;
    Row fringe_rows[row_count + 1];
    Real fringe_cells[cell_count + 1];
  };

  template <int Level, int Column, int R>
  struct Reader {
    template <int F, int Dx, int Dy, int Dz>
    KOKKOS_FORCEINLINE_FUNCTION Real operator()() const {
      return inputs.template at<F, Column + Dx, R + Dy, Dz>();
    }

    const Inputs<Level>& inputs;
  };

  /// Threads at the edge of the block get wrong values, which reach no further than the halo.
  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_fringe(Inputs<Level>& inputs) const {
    inputs.history = history_;
    unrolled<Inputs<Level>::row_count>([&]<int N>() {
      constexpr Tap tap = Inputs<Level>::fringe.rows.taps[N];
      constexpr auto ring = sharing.ring_read_by(Level, tap.field);
      constexpr int warps_away = floor_divide(tap.dy, int{rows});
      constexpr int place = ring.place_of(tap.dy - warps_away * rows);
      const int warp = std::min(std::max(warp_ + warps_away, 0), warps - 1);
      inputs.fringe_rows[N] =
          slot_of<ring.slots, ring.rows(), sharing.age_of(Level, tap)>(warp)[place * lanes];
    });
    unrolled<Inputs<Level>::cell_count>([&]<int N>() {
      constexpr Tap tap = Inputs<Level>::fringe.cells.taps[N];
      constexpr int lanes_away = floor_divide(tap.dx, int{columns});
      inputs.fringe_cells[N] = Blocks::from_lane(
          inputs.template at<tap.field, tap.dx - lanes_away * columns, tap.dy, tap.dz>(),
          (lane_ + lanes_away) & (lanes - 1));
    });
  }

  template <int Level, Variant InVariant>
  KOKKOS_FORCEINLINE_FUNCTION void compute(int front) {
    constexpr int stage = Level % Is::stages;
    constexpr int sweep = Level / Is::stages;
    constexpr int level_lag = plan.schedule.levels[Level].lag;
    constexpr bool is_general = InVariant == Variant::general;
    constexpr bool at_boundary = InVariant != Variant::interior;
    const int k = front - level_lag;
    const bool owns_plane = k >= tile_.z0 && k < tile_.z1;
    Inputs<Level> inputs;
    fetch_fringe(inputs);

    Plane made[Is::fields];
    Real of_plane[Is::reductions + 1]{};
    for (int s = Is::sums; s < Is::reductions; ++s) of_plane[s] = identity_of<Kernel>(s);
    const Tile3& boundary = pass_.frame.boundary;
    const CellBits inside = !is_general || (k >= boundary.z0 && k < boundary.z1) ? inside_ : 0;
    CellIn<Kernel, stage> cell;
    cell.sweep = pass_.first_sweep + sweep;
    cell.of_sweep = pass_.of_sweeps[sweep];
    unrolled<rows * columns>([&]<int N>() {
      constexpr int row = N / columns;
      constexpr int column = N % columns;
      // The other variants own whole rows of a patch, and test only once for each.
      const bool counts = owns(row, is_general ? column : 0);
      cell.owned = counts && owns_plane;
      for (int s = 0; s < Is::reductions && (is_general || column == 0); ++s) {
        cell.terms[s] = reproducible && !Is::is_maximum(s) ? Real{0} : of_plane[s];
      }
      update_cell<stage, at_boundary, at_boundary, is_general>(
          kernel_, pass_.frame, i_ + column, j_ + row, k, cell, Reader<Level, column, row>{inputs});
      if constexpr (at_boundary) cell.keep_unless((inside >> N & 1U) != 0);
      for (int f = 0; f < Is::fields; ++f) made[f].rows[row].values[column] = cell.results[f];
      for (int s = 0; s < Is::reductions && (is_general || column + 1 == columns); ++s) {
        of_plane[s] = counts ? cell.terms[s] : of_plane[s];
      }
      if (reproducible && cell.owned) add<Level>(cell.terms);
    });
    if (!reproducible && owns_plane) add<Level>(of_plane);
    unrolled<Is::maxima>([&]<int M>() {
      constexpr bool is_raised = Is::maximises(stage, Is::sums + M);
      Real& largest = maxima_[sweep * Is::maxima + M];
      if (is_raised && owns_plane) largest = larger_or_nan(largest, of_plane[Is::sums + M]);
    });

    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::writes(stage, F)) remember<Level, F>(made[F]);
      if constexpr (plan.schedule.outputs[F].writer == Level) {
        if (owns_plane && is_stored<F>()) store<F, is_general>(made[F], level_lag);
      }
    });
  }

  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Real* terms) {
    unrolled<Is::sums>([&]<int S>() {
      if constexpr (Is::adds_to(Level % Is::stages, S)) {
        sums_[Level / Is::stages * Is::sums + S] += terms[S];
      }
    });
  }

  template <int Sweep, int S>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Partial own_result() const {
    if constexpr (Is::is_maximum(S)) {
      return Partial{{}, maxima_[Sweep * Is::maxima + S - Is::sums]};
    } else {
      return Partial{sums_[Sweep * Is::sums + S]};
    }
  }

  /// The warps' totals take the place of all else in shared memory.
  KOKKOS_FORCEINLINE_FUNCTION void reduce_over_block(Partial* partials) const {
    auto* of_warps = static_cast<Partial*>(shared_);
    Blocks::barrier();
    unrolled<results>([&]<int K>() {
      Partial total = own_result<K / Is::reductions, K % Is::reductions>();
      for (int distance = lanes / 2; distance > 0; distance /= 2) {
        total += Blocks::from_lane(total, lane_ ^ distance);
      }
      if (lane_ == 0) of_warps[K * warps + warp_] = total;
    });
    Blocks::barrier();
    for (int k = warp_ * lanes + lane_; k < results; k += warps * lanes) {
      Partial total{};
      for (int warp = 0; warp < warps; ++warp) total += of_warps[k * warps + warp];
      partials[k] = total;
    }
  }

  const Pass<Kernel>& pass_;
  const Kernel& kernel_;
  Tile3 tile_;
  int warp_;
  int lane_;
  void* shared_;
  int i_;
  int j_;
  CellBits owned_;
  /// The cells that lie within the mesh in x and y.
  CellBits inside_;
  /// These lead from a field's origin to the block's corner in two planes, and from there to rows.
  Index front_ = 0;
  Index next_load_ = 0;
  unsigned row_bytes_[rows];
  unsigned step_ = 0;
  Plane ahead_[Is::fields]{};
  Plane history_[plan.total_rows]{};
  Sum sums_[Depth * Is::sums + 1]{};
  Real maxima_[Depth * Is::maxima + 1]{};
};

}  // namespace miniapp::sweep

#pragma once

// The GPU form of a 2-D pass. A warp marches up a strip of the mesh on its own, with a few adjacent
// columns to a lane. Every level's recent rows stay in registers, and columns are passed between
// lanes by shuffles: there is no shared memory and no barrier.

#include <type_traits>

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/contract.hpp"
#include "miniapp/detail/sweep/histories.hpp"
#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

/// One turn of the marching loop makes three rows, which rotates the rows of a stencil of radius 1
/// without moving them.
inline constexpr int rows_unrolled = 3;

/// Whether any of a lane's cells reads this column, which is counted from the lane's first.
template <class Kernel>
constexpr bool lane_reads(int stage, int field, int column, int dy, int lane_cells) {
  for (int cell = 0; cell < lane_cells; ++cell) {
    if (Traits<Kernel>::reads(stage, field, column - cell, dy)) return true;
  }
  return false;
}

template <class Kernel>
constexpr int costly_stage_of() {
  if constexpr (requires { Kernel::costly_stage; }) {
    return Kernel::costly_stage;
  } else {
    return -1;
  }
}

/// How far a tile must be from each side of the mesh, so that its warp never meets the boundary.
template <class Kernel, int Depth>
constexpr Tile clearance_for(const Schedule<Kernel, Depth>& schedule) {
  constexpr int columns = lane_columns<Kernel>;
  return {round_up(schedule.halo.west, columns) + 1, round_up(schedule.halo.east, columns) + 1,
          schedule.halo.south + schedule.lag + 1, schedule.lag + rows_unrolled + 1};
}

/// One lane's part of one tile. Only the boundary variant minds the boundary and ragged ends.
template <class Kernel, int Depth, class Partial, bool AtBoundary, class Lanes>
class Strip {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  static constexpr bool fixed_point = std::is_same_v<Partial, FixedPointSum>;
  /// A lane adds a few hundred rows at most, so the kernel's own precision will do.
  using Sum = std::conditional_t<reproducible, ReproducibleSum,
                                 std::conditional_t<fixed_point, FixedPointSum::Share<Real>, Real>>;
  static constexpr bool has_narrow_boundary = Kernel::tuning.gpu_narrow_boundary;
  static constexpr int columns = AtBoundary && has_narrow_boundary ? 1 : lane_columns<Kernel>;
  static constexpr int vector_length = std::min<int>(16 / sizeof(Real), columns);
  static constexpr int rows_ahead = Kernel::tuning.gpu_rows_ahead;
  static constexpr Histories<Kernel, Depth> plan{Depth};
  static constexpr int lag = plan.schedule.lag;
  static constexpr int halo_west = round_up(plan.schedule.halo.west, columns);
  static constexpr int halo_east = plan.schedule.halo.east;
  static constexpr int halo_south = plan.schedule.halo.south;
  static constexpr int halo_north = plan.schedule.halo.north;
  /// A shallow pass keeps memory busy by itself, and only loses by prefetching.
  static constexpr int prefetch_rows = Depth >= 3 ? 2 : 0;
  using RowBits = std::conditional_t<(lag < 32), std::uint32_t, std::uint64_t>;
  /// For each field and row of a stencil, it holds the columns west and then east of this lane's.
  using Beside = Real[Is::fields][Is::side][2 * Is::radius];

  struct alignas(vector_length * sizeof(Real)) Vector {
    Real values[vector_length];
  };
  struct Row {
    Real values[columns];
  };

public:
  /// Whether the interior variant would do for this tile.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_interior(const Tile& tile, const Tile& boundary) {
    constexpr Tile clearance = clearance_for<Kernel>(plan.schedule);
    constexpr int width = Lanes::lanes * columns - halo_west - round_up(halo_east, int{columns});
    return (tile.x1 - tile.x0) % columns == 0 &&
           is_clear({tile.x0, has_narrow_boundary ? tile.x1 : tile.x0 + width, tile.y0, tile.y1},
                    boundary, clearance);
  }

  KOKKOS_FORCEINLINE_FUNCTION Strip(const Pass<Kernel>& pass, const Kernel& kernel,
                                    const Tile& tile, int lane)
      : pass_(pass),
        kernel_(kernel),
        first_sweep_(pass.first_sweep + (pass.sweeps_before != nullptr ? *pass.sweeps_before : 0)),
        tile_(tile),
        lane_(lane),
        i_(tile.x0 - halo_west + lane * columns),
        // Lanes past the halo repeat the last load that is needed.
        load_i_(std::min(i_, round_down(tile.x1 + halo_east - 1, int{columns}))),
        owns_columns_(i_ >= tile.x0 && i_ < tile.x1) {}

  KOKKOS_FORCEINLINE_FUNCTION void march(Partial* partials) {
    const int first = tile_.y0 - halo_south;
    unrolled<rows_ahead>([&]<int K>() { load(ahead_[K], first + K); });
    constants_[0] = row_constants(kernel_, pass_.frame, first);
    unrolled<Depth * Is::maxima>([&]<int K>() { maxima_[K] = identity_of<Kernel>(Is::sums); });
    for (int front = first; front < tile_.y1 + lag; front += rows_unrolled) {
      unrolled<rows_unrolled>([&]<int K>() { advance(ahead_[K % rows_ahead], front + K); });
    }
    unrolled<Depth * Is::reductions>([&]<int K>() { reduce_over_lanes<K>(partials); });
  }

private:
  template <int K>
  KOKKOS_FORCEINLINE_FUNCTION void reduce_over_lanes(Partial* partials) const {
    if constexpr (Is::is_maximum(K % Is::reductions)) {
      constexpr int place = K / Is::reductions * Is::maxima + K % Is::reductions - Is::sums;
      Real largest = owns_columns_ ? maxima_[place] : identity_of<Kernel>(Is::sums);
      for (int distance = Lanes::lanes / 2; distance > 0; distance /= 2) {
        largest = larger_or_nan(largest, Lanes::from_lane(largest, lane_ ^ distance));
      }
      if (lane_ == 0) partials[K] = Partial{{}, largest};
    } else {
      using Total = std::conditional_t<fixed_point, FixedPointSum, Sum>;
      Total total(owns_columns_ ? sums_[K] : Sum{});
      for (int distance = Lanes::lanes / 2; distance > 0; distance /= 2) {
        total += Lanes::from_lane(total, lane_ ^ distance);
      }
      if (lane_ == 0) partials[K] = Partial{total};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Row (&arrived)[Is::fields], int front) {
    unrolled<Is::fields>([&]<int F>() { remember<-1, F>(arrived[F]); });
    unrolled<lag + 1>([&]<int K>() { constants_[lag + 1 - K] = constants_[lag - K]; });
    constants_[0] = row_constants(kernel_, pass_.frame, front + 1);
    load(arrived, front + rows_ahead);
    owned_rows_ = 2 * owned_rows_ + (front >= tile_.y0 && front < tile_.y1 ? 1 : 0);
    unrolled<Depth * Is::stages>([&]<int Level>() {
      if (is_needed<Level>(front)) {
        compute<Level>(front);
      } else {
        unrolled<Is::fields>([&]<int F>() {
          if constexpr (Is::writes(Level % Is::stages, F)) remember<Level, F>(Row{});
        });
      }
    });
  }

  /// While the wavefront fills and drains, some levels make rows that nothing reads. A branch
  /// around them keeps the levels from interleaving, and so pays only for a costly stage.
  template <int Level>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_needed([[maybe_unused]] int front) const {
    if constexpr (Level % Is::stages == costly_stage_of<Kernel>()) {
      constexpr int first =
          plan.schedule.levels[Level].lag - plan.schedule.levels[Level].overlap.south;
      constexpr int end =
          plan.schedule.levels[Level].lag + plan.schedule.levels[Level].overlap.north;
      return front >= tile_.y0 + first && front < tile_.y1 + end;
    } else {
      return true;
    }
  }

  template <int F>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_stored() const {
    if constexpr (Is::is(F, Role::accumulator)) {
      return uses_accumulator(kernel_, F) && owns_columns_;
    } else {
      return !Is::is(F, Role::scratch);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(Row (&rows)[Is::fields], int j) const {
    const int last = tile_.y1 + halo_north - 1;
    int row = std::min(j, last);
    row += row < 0 ? pass_.period : row >= pass_.period ? -pass_.period : 0;
    const Index offset = Index{row} * pass_.pitch + load_i_;
    const Index later = Index{std::min(j + prefetch_rows, last)} * pass_.pitch + load_i_;
    unrolled<Is::fields>([&]<int F>() {
      if (!is_stored<F>()) return;
      const Real* source = pass_.inputs[F] + offset;
      MINIAPP_UNROLL
      for (int k = 0; k < columns; k += vector_length) {
        const Vector vector = *reinterpret_cast<const Vector*>(source + k);
        MINIAPP_UNROLL
        for (int c = 0; c < vector_length; ++c) rows[F].values[k + c] = vector.values[c];
      }
      if (prefetch_rows > 0) prefetch(pass_.inputs[F] + later);
    });
  }

  template <int F>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Row& row, int j) const {
    Real* target = pass_.outputs[F] + (Index{j} * pass_.pitch + i_);
    if (AtBoundary && i_ + columns > tile_.x1) {
      MINIAPP_UNROLL
      for (int c = 0; c < columns; ++c) {
        if (i_ + c < tile_.x1) target[c] = row.values[c];
      }
      return;
    }
    MINIAPP_UNROLL
    for (int k = 0; k < columns; k += vector_length) {
      Vector vector;
      MINIAPP_UNROLL
      for (int c = 0; c < vector_length; ++c) vector.values[c] = row.values[k + c];
      *reinterpret_cast<Vector*>(target + k) = vector;
    }
  }

  template <int Writer, int F>
  KOKKOS_FORCEINLINE_FUNCTION void remember(const Row& row) {
    constexpr int first = plan.spans[Writer + 1][F].first;
    constexpr int last = first + plan.spans[Writer + 1][F].rows - 1;
    unrolled<last - first>([&]<int K>() { history_[last - K] = history_[last - K - 1]; });
    history_[first] = row;
  }

  /// Fetches the columns on either side of this lane's, for each field and row that needs them.
  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void shuffle(Beside& beside) const {
    unrolled<2 * Is::radius * Is::side * Is::fields>([&]<int N>() {
      constexpr int f = N / (2 * Is::radius * Is::side);
      constexpr int dy = N / (2 * Is::radius) % Is::side - Is::radius;
      constexpr int place = N % (2 * Is::radius);
      constexpr int column = place - Is::radius + (place < Is::radius ? 0 : columns);
      if constexpr (lane_reads<Kernel>(Level % Is::stages, f, column, dy, columns)) {
        constexpr int row = plan.row_read_by(Level, f, dy);
        constexpr int lanes_away = floor_divide(int{column}, int{columns});
        beside[f][dy + Is::radius][place] =
            Lanes::from_lane(history_[row].values[column - lanes_away * columns],
                             (lane_ + lanes_away) & (Lanes::lanes - 1));
      }
    });
  }

  template <int Level, int Column>
  struct Reader {
    template <int F, int Dx, int Dy>
    KOKKOS_FORCEINLINE_FUNCTION Real operator()() const {
      constexpr int row = plan.row_read_by(Level, F, Dy);
      if constexpr (Column + Dx < 0 || Column + Dx >= columns) {
        return beside[F][Dy + Is::radius][Column + Dx + Is::radius - (Dx < 0 ? 0 : columns)];
      } else {
        return history[row].values[Column + Dx];
      }
    }

    const Row* history;
    const Real (*beside)[Is::side][2 * Is::radius];
  };

  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void compute(int front) {
    constexpr int stage = Level % Is::stages;
    constexpr int first_sum = Level / Is::stages * Is::reductions;
    constexpr int level_lag = plan.schedule.levels[Level].lag;
    const int j = front - level_lag;
    const bool owns_row = (owned_rows_ & RowBits{1} << level_lag) != 0;
    Beside beside;
    shuffle<Level>(beside);

    Row results[Is::fields];
    Real row_sums[Is::reductions + 1]{};
    for (int s = Is::sums; s < Is::reductions; ++s) row_sums[s] = identity_of<Kernel>(s);
    FixedPointSum::Share<Real> row_shares[Is::reductions + 1];
    unrolled<columns>([&]<int C>() {
      const bool in_tile = !AtBoundary || i_ + C < tile_.x1;
      CellOf<Kernel> cell;
      cell.sweep = first_sweep_ + Level / Is::stages;
      cell.of_sweep = pass_.of_sweeps[Level / Is::stages];
      cell.row = constants_[level_lag + 1];
      cell.owned = owns_row && owns_columns_ && in_tile;
      for (int s = 0; s < Is::reductions; ++s) {
        cell.terms[s] = (reproducible || fixed_point) && !Is::is_maximum(s) ? Real{0} : row_sums[s];
      }
      update_cell<stage, AtBoundary>(kernel_, pass_.frame, i_ + C, j, cell,
                                     Reader<Level, C>{history_, beside});
      for (int f = 0; f < Is::fields; ++f) results[f].values[C] = cell.results[f];
      for (int s = 0; s < Is::reductions; ++s) {
        if (in_tile) row_sums[s] = cell.terms[s];
        if (fixed_point) row_shares[s].add(in_tile ? cell.terms[s] : Real{0}, pass_.scales[s]);
      }
      if constexpr (reproducible) add<stage, first_sum>(cell.terms, cell.owned);
    });
    if constexpr (fixed_point) add<stage, first_sum>(row_shares, owns_row);
    if constexpr (!reproducible && !fixed_point) add<stage, first_sum>(row_sums, owns_row);
    if constexpr (Is::maxima > 0) raise_maxima<Level>(row_sums + Is::sums, owns_row);

    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::writes(stage, F)) remember<Level, F>(results[F]);
      if constexpr (plan.schedule.outputs[F].writer == Level) {
        if (owns_row && owns_columns_ && is_stored<F>()) store<F>(results[F], j);
      }
    });
  }

  template <int StageNumber, int FirstSum, class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Term* terms, bool counts) {
    unrolled<Is::reductions>([&]<int S>() {
      if constexpr (Is::adds_to(StageNumber, S)) {
        if (counts) sums_[FirstSum + S] += terms[S];
      }
    });
  }

  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void raise_maxima(const Real* values, bool counts) {
    unrolled<Is::maxima>([&]<int M>() {
      constexpr bool is_raised = Is::maximises(Level % Is::stages, Is::sums + M);
      Real& largest = maxima_[Level / Is::stages * Is::maxima + M];
      if (is_raised && counts) largest = larger_or_nan(largest, values[M]);
    });
  }

  const Pass<Kernel>& pass_;
  const Kernel& kernel_;
  Index first_sweep_;
  Tile tile_;
  int lane_;
  int i_;
  int load_i_;
  bool owns_columns_;
  /// Bit k says whether the tile has the row that lies k behind the front.
  RowBits owned_rows_ = 0;
  Row ahead_[rows_ahead][Is::fields]{};
  /// These run backward from the row ahead of the front.
  RowConstantsOf<Kernel> constants_[lag + 2]{};
  Row history_[plan.total_rows]{};
  Sum sums_[Depth * Is::reductions + 1]{};
  Real maxima_[Depth * Is::maxima + 1]{};
};

}  // namespace miniapp::sweep

#pragma once

// The GPU form of a pass. A warp marches up a strip of the mesh on its own, with a few adjacent
// columns to a lane. Every level's recent rows stay in registers, and columns are passed between
// lanes by shuffles: there is no shared memory and no barrier.

#include <type_traits>

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

/// Rows for one turn of the marching loop. Three rotate a stencil's rows without moving them.
inline constexpr int rows_unrolled = 3;

template <class Kernel>
inline constexpr int lane_columns = Kernel::tuning.gpu_vectors * 16 / sizeof(typename Kernel::Real);

/// How far a tile must be from each side of the mesh, so that its warp never meets the boundary.
template <class Kernel, int Depth>
constexpr Tile clearance_for(const Schedule<Kernel, Depth>& schedule) {
  constexpr int columns = lane_columns<Kernel>;
  return {round_up(schedule.halo.west, columns) + 1, round_up(schedule.halo.east, columns) + 1,
          schedule.halo.south + schedule.lag + 1, schedule.lag + rows_unrolled + 1};
}

/// Which registers keep the recent rows of each version of each field.
template <class Kernel, int Depth>
struct Histories {
  using Is = Traits<Kernel>;
  struct Span {
    int first = 0;
    int rows = 1;
  };

  constexpr Histories() {
    for (int level = 0; level < schedule.level_count; ++level) {
      for (int f = 0; f < Is::fields; ++f) {
        const Version version = schedule.levels[level].inputs[f];
        const int oldest =
            schedule.levels[level].lag - version.lag + Is::reach(level % Is::stages, f).south;
        int& rows = spans[version.writer + 1][f].rows;
        rows = std::max(rows, oldest + 1);
      }
    }
    for (int writer = -1; writer < schedule.level_count; ++writer) {
      for (int f = 0; f < Is::fields; ++f) {
        if (writer >= 0 && !Is::writes(writer % Is::stages, f)) continue;
        spans[writer + 1][f].first = total_rows;
        total_rows += spans[writer + 1][f].rows;
      }
    }
  }

  [[nodiscard]] constexpr int row_read_by(int level, int field, int dy) const {
    const Version version = schedule.levels[level].inputs[field];
    return spans[version.writer + 1][field].first + schedule.levels[level].lag - version.lag - dy;
  }

  Schedule<Kernel, Depth> schedule{Depth};
  std::array<std::array<Span, Is::fields>, Depth * Is::stages + 1> spans{};
  int total_rows = 0;
};

/// One lane's part of one tile. A careful strip minds walls and ragged ends.
template <class Kernel, int Depth, class Accumulator, bool Careful, class Lanes>
class Strip {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  static constexpr bool exact = std::is_same_v<Accumulator, ReproducibleSum>;
  static constexpr bool fixed_point = std::is_same_v<Accumulator, FixedPointSum>;
  /// A lane adds a few hundred rows at most, so the kernel's own precision will do.
  using Sum = std::conditional_t<exact, ReproducibleSum,
                                 std::conditional_t<fixed_point, FixedPointSum::Share<Real>, Real>>;
  static constexpr bool has_narrow_boundary = Kernel::tuning.gpu_narrow_boundary;
  static constexpr int columns = Careful && has_narrow_boundary ? 1 : lane_columns<Kernel>;
  static constexpr int vector_length = std::min<int>(16 / sizeof(Real), columns);
  static constexpr int rows_ahead = Kernel::tuning.gpu_rows_ahead;
  static constexpr Histories<Kernel, Depth> plan{};
  static constexpr int lag = plan.schedule.lag;
  static constexpr int halo_west = round_up(plan.schedule.halo.west, columns);
  static constexpr int halo_east = plan.schedule.halo.east;
  static constexpr int halo_south = plan.schedule.halo.south;
  static constexpr int halo_north = plan.schedule.halo.north;
  /// A shallow pass keeps memory busy by itself, and only loses by prefetching.
  static constexpr int prefetch_rows = Depth >= 3 ? 2 : 0;
  using RowBits = std::conditional_t<(lag < 32), std::uint32_t, std::uint64_t>;
  static_assert(lag < 64);
  static_assert(rows_unrolled % rows_ahead == 0);

  struct alignas(vector_length * sizeof(Real)) Vector {
    Real values[vector_length];
  };
  struct Row {
    Real values[columns];
  };

public:
  /// Whether a strip that is not careful would do.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_plain(const Tile& tile, const Tile& walls) {
    constexpr Tile clearance = clearance_for<Kernel>(plan.schedule);
    constexpr int width = Lanes::lanes * columns - halo_west - round_up(halo_east, int{columns});
    return (tile.x1 - tile.x0) % columns == 0 &&
           is_clear({tile.x0, has_narrow_boundary ? tile.x1 : tile.x0 + width, tile.y0, tile.y1},
                    walls, clearance);
  }

  KOKKOS_FORCEINLINE_FUNCTION Strip(const Pass<Kernel>& pass, const Kernel& kernel,
                                    const Tile& tile, int lane)
      : pass_(pass),
        kernel_(kernel),
        tile_(tile),
        lane_(lane),
        i_(tile.x0 - halo_west + lane * columns),
        // Lanes past the halo repeat the last load that is needed.
        load_i_(std::min(i_, round_down(tile.x1 + halo_east - 1, int{columns}))),
        owns_columns_(i_ >= tile.x0 && i_ < tile.x1) {}

  KOKKOS_FORCEINLINE_FUNCTION void march(Accumulator* partials) {
    const int first = tile_.y0 - halo_south;
    unrolled<rows_ahead>([&]<int K>() { load(ahead_[K], first + K); });
    constants_[0] = row_constants(kernel_, pass_.frame, first);
    for (int front = first; front < tile_.y1 + lag; front += rows_unrolled) {
      unrolled<rows_unrolled>([&]<int K>() { advance(ahead_[K % rows_ahead], front + K); });
    }
    unrolled<Depth * Is::sums>([&]<int K>() {
      using Total = std::conditional_t<fixed_point, FixedPointSum, Sum>;
      Total total(owns_columns_ ? sums_[K] : Sum{});
      for (int distance = Lanes::lanes / 2; distance > 0; distance /= 2) {
        total += Lanes::from_lane(total, lane_ ^ distance);
      }
      if (lane_ == 0) partials[K] = total;
    });
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void advance(Row (&arrived)[Is::fields], int front) {
    unrolled<Is::fields>([&]<int F>() { remember<-1, F>(arrived[F]); });
    unrolled<lag + 1>([&]<int K>() { constants_[lag + 1 - K] = constants_[lag - K]; });
    constants_[0] = row_constants(kernel_, pass_.frame, front + 1);
    load(arrived, front + rows_ahead);
    owned_rows_ = 2 * owned_rows_ + (front >= tile_.y0 && front < tile_.y1 ? 1 : 0);
    unrolled<Depth * Is::stages>([&]<int Level>() { compute<Level>(front); });
  }

  template <int F>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_stored() const {
    if constexpr (Is::is(F, Role::tally)) {
      return uses_tally(kernel_, F) && owns_columns_;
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
    if (Careful && i_ + columns > tile_.x1) {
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
  KOKKOS_FORCEINLINE_FUNCTION void shuffle(Real (&beside)[Is::fields][3][2]) const {
    unrolled<6 * Is::fields>([&]<int N>() {
      constexpr int f = N / 6;
      constexpr int dy = N / 2 % 3 - 1;
      constexpr int dx = N % 2 == 0 ? -1 : 1;
      if constexpr (Is::reads(Level % Is::stages, f, dx, dy)) {
        constexpr int row = plan.row_read_by(Level, f, dy);
        beside[f][dy + 1][N % 2] = Lanes::from_lane(history_[row].values[dx < 0 ? columns - 1 : 0],
                                                    (lane_ + dx) & (Lanes::lanes - 1));
      }
    });
  }

  template <int Level, int Column>
  struct Reader {
    template <int F, int Dx, int Dy>
    KOKKOS_FORCEINLINE_FUNCTION Real operator()() const {
      constexpr int row = plan.row_read_by(Level, F, Dy);
      if constexpr (Column + Dx < 0 || Column + Dx == columns) {
        return beside[F][Dy + 1][Dx < 0 ? 0 : 1];
      } else {
        return history[row].values[Column + Dx];
      }
    }

    const Row* history;
    const Real (*beside)[3][2];
  };

  template <int Level>
  KOKKOS_FORCEINLINE_FUNCTION void compute(int front) {
    constexpr int stage = Level % Is::stages;
    constexpr int first_sum = Level / Is::stages * Is::sums;
    constexpr int level_lag = plan.schedule.levels[Level].lag;
    const int j = front - level_lag;
    const bool owns_row = (owned_rows_ & RowBits{1} << level_lag) != 0;
    Real beside[Is::fields][3][2];
    shuffle<Level>(beside);

    Row results[Is::fields];
    Real row_sums[Is::sums + 1]{};
    FixedPointSum::Share<Real> row_shares[Is::sums + 1];
    unrolled<columns>([&]<int C>() {
      const bool in_tile = !Careful || i_ + C < tile_.x1;
      CellOf<Kernel> cell;
      cell.sweep = pass_.first_sweep + Level / Is::stages;
      cell.of_sweep = pass_.of_sweeps[Level / Is::stages];
      cell.row = constants_[level_lag + 1];
      cell.owned = owns_row && owns_columns_ && in_tile;
      for (int s = 0; s < Is::sums; ++s)
        cell.terms[s] = exact || fixed_point ? Real{0} : row_sums[s];
      update_cell<stage, Careful>(kernel_, pass_.frame, i_ + C, j, cell,
                                  Reader<Level, C>{history_, beside});
      for (int f = 0; f < Is::fields; ++f) results[f].values[C] = cell.results[f];
      for (int s = 0; s < Is::sums; ++s) {
        if (in_tile) row_sums[s] = cell.terms[s];
        if (fixed_point) row_shares[s].add(in_tile ? cell.terms[s] : Real{0}, pass_.scales[s]);
      }
      if constexpr (exact) add<stage, first_sum>(cell.terms, cell.owned);
    });
    if constexpr (fixed_point) add<stage, first_sum>(row_shares, owns_row);
    if constexpr (!exact && !fixed_point) add<stage, first_sum>(row_sums, owns_row);

    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::writes(stage, F)) remember<Level, F>(results[F]);
      if constexpr (plan.schedule.outputs[F].writer == Level) {
        if (owns_row && owns_columns_ && is_stored<F>()) store<F>(results[F], j);
      }
    });
  }

  template <int StageNumber, int FirstSum, class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Term* terms, bool counts) {
    unrolled<Is::sums>([&]<int S>() {
      if constexpr (Is::adds_to(StageNumber, S)) {
        if (counts) sums_[FirstSum + S] += terms[S];
      }
    });
  }

  const Pass<Kernel>& pass_;
  const Kernel& kernel_;
  Tile tile_;
  int lane_;
  int i_;
  int load_i_;
  bool owns_columns_;
  /// Bit k says whether the tile has the row that lies k behind the front.
  RowBits owned_rows_ = 0;
  Row ahead_[rows_ahead][Is::fields]{};
  /// From the row ahead of the front, backward.
  RowConstantsOf<Kernel> constants_[lag + 2]{};
  Row history_[plan.total_rows]{};
  Sum sums_[Depth * Is::sums + 1]{};
};

}  // namespace miniapp::sweep

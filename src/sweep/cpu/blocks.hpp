#pragma once

// The innermost loop on a CPU: one stage along one row, in whole blocks that vectorise.

#include "miniapp/detail/sweep/pass.hpp"

namespace miniapp::sweep {

inline constexpr int block_cells = tile_alignment;
/// Running sums in the kernel's precision are emptied this often, before they lose digits.
inline constexpr int rows_between_flushes = 16;

template <class Real>
double take_total(Real (&running)[block_cells]) {
  double total = 0;
  for (Real& sum : running) total += std::exchange(sum, Real{0});
  return total;
}

/// Empties one reduction's running values into its partial result.
template <class Kernel, class Partial>
void flush_into([[maybe_unused]] Partial& partial, [[maybe_unused]] int reduction,
                [[maybe_unused]] typename Kernel::Real (&running)[block_cells]) {
  if constexpr (Traits<Kernel>::maxima > 0) {
    if (Traits<Kernel>::is_maximum(reduction)) {
      for (const double value : running) partial.maximum = larger_or_nan(partial.maximum, value);
      return;
    }
  }
  if constexpr (std::is_same_v<SumIn<Partial>, double>) sum_in(partial) += take_total(running);
}

/// Prepares zeroed running values for the maxima among `count` reductions of successive sweeps.
template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void begin_maxima([[maybe_unused]]
                                              typename Kernel::Real (*running)[block_cells],
                                              [[maybe_unused]] int count) {
  using Is = Traits<Kernel>;
  if constexpr (Is::maxima > 0) {
    for (int k = 0; k < count; ++k) {
      for (auto& value : running[k]) value = identity_of<Kernel>(k % Is::reductions);
    }
  }
}

/// Whether a field only remembers another, whose two rings take turns. Its values are then in one
/// of those already, and are last read as they are overwritten.
template <class Kernel>
constexpr bool borrows_ring(int field) {
  using Is = Traits<Kernel>;
  const int source = Is::source(0, field);
  const auto& reach = Kernel::stages[0].reach;
  return Is::dimensions == 2 && Is::stages == 1 && source >= 0 && Is::is(field, Role::evolving) &&
         reach[field].empty() && Is::is(source, Role::evolving) && !reach[source].empty() &&
         Is::writes(0, source);
}

/// Where a run of blocks lies.
enum class Zone {
  owned,         ///< It is the interior variant, on cells of this tile.
  overlap,       ///< Its cells belong to other tiles.
  row_end,       ///< It may cross the west or east boundary, or the tile's end.
  boundary_row,  ///< It is like a row end, and also at or beyond a boundary in y or z.
};

/// One level's view of one row. Pointers are to the tile's first column.
template <class Kernel>
struct RowTask {
  using Real = typename Kernel::Real;

  /// The rows around this one: in y, or in 3-D in z. There, `pitches` leads to the rows in y.
  const Real* inputs[Traits<Kernel>::fields][Traits<Kernel>::side];
  Index pitches[Traits<Kernel>::fields];
  Real* outputs[Traits<Kernel>::fields];
  /// A reproducible sum has a term for each cell here. Any other reduction has a running value for
  /// each place in a block.
  Real* terms[Traits<Kernel>::reductions + 1];
  int x0;
  int owned_columns;  ///< It is 0 in a row of the tile overlap.
  /// In place, the cells of a block that lie outside these columns must keep their values.
  int writable_from;
  int writable_to;
  int j;
  int k;
  /// In 3-D, the width of the mesh, or 0 in a row beyond its boundary.
  unsigned columns_inside;
  Index sweep;
  SweepConstantsOf<Kernel> of_sweep;
  RowConstantsOf<Kernel> row;
};

template <int StageNumber, Zone InZone, bool Reproducible, bool InPlace, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_column(
    const Kernel& kernel, const FrameOf<Traits<Kernel>::dimensions>& frame,
    const RowTask<Kernel>& task, int column, int place,
    typename Kernel::Real (&running)[Traits<Kernel>::reductions + 1][block_cells]) {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  CellIn<Kernel, StageNumber> cell;
  cell.sweep = task.sweep;
  cell.of_sweep = task.of_sweep;
  constexpr bool at_boundary = InZone == Zone::row_end || InZone == Zone::boundary_row;
  cell.owned = at_boundary
                   ? static_cast<unsigned>(column) < static_cast<unsigned>(task.owned_columns)
                   : InZone == Zone::owned;
  unrolled<Is::reductions>([&]<int S>() {
    cell.terms[S] = Reproducible && !Is::is_maximum(S) ? Real{0} : running[S][place];
  });
  const auto read = [&]<int F, int Dx, int Dy, int Dz = 0>() {
    // Another thread may be writing the accumulators of the overlap.
    if (Is::is(F, Role::accumulator) && !cell.owned) return Real{0};
    if constexpr (Is::dimensions == 3) {
      return (task.inputs[F][Dz + Is::radius] + Dy * task.pitches[F])[column + Dx];
    } else {
      return task.inputs[F][Dy + Is::radius][column + Dx];
    }
  };
  constexpr bool in_boundary_row = InZone == Zone::boundary_row;
  if constexpr (Is::dimensions == 3) {
    update_cell<StageNumber, at_boundary, in_boundary_row>(kernel, frame, task.x0 + column, task.j,
                                                           task.k, cell, read);
    if constexpr (at_boundary) {
      // One comparison for each cell, and no branch, lets the loop vectorise.
      const unsigned from_west = 0U + task.x0 + column - frame.boundary.x0;
      cell.keep_unless(from_west < task.columns_inside);
    }
  } else {
    cell.row = task.row;
    update_cell<StageNumber, at_boundary, in_boundary_row>(kernel, frame, task.x0 + column, task.j,
                                                           cell, read);
  }
  const bool is_writable =
      !(InPlace && at_boundary) || static_cast<unsigned>(column - task.writable_from) <
                                       static_cast<unsigned>(task.writable_to - task.writable_from);
  unrolled<Is::fields>([&]<int F>() {
    if constexpr (Is::writes(StageNumber, F) && !borrows_ring<Kernel>(F)) {
      if (Is::is(F, Role::accumulator) ? cell.owned : is_writable)
        task.outputs[F][column] = cell.results[F];
    }
  });
  unrolled<Is::reductions>([&]<int S>() {
    if constexpr ((Is::adds_to(StageNumber, S) || Is::maximises(StageNumber, S)) &&
                  InZone != Zone::overlap) {
      if constexpr (Reproducible && !Is::is_maximum(S)) {
        task.terms[S][column] = cell.terms[S];
      } else {
        running[S][place] = cell.owned ? cell.terms[S] : running[S][place];
      }
    }
  });
}

template <int StageNumber, Zone InZone, bool Reproducible, bool InPlace, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_block(
    const Kernel& kernel, const FrameOf<Traits<Kernel>::dimensions>& frame,
    const RowTask<Kernel>& task, int block,
    typename Kernel::Real (&running)[Traits<Kernel>::reductions + 1][block_cells]) {
#pragma omp simd
  for (int place = 0; place < block_cells; ++place) {
    update_column<StageNumber, InZone, Reproducible, InPlace>(kernel, frame, task, block + place,
                                                              place, running);
  }
}

/// Columns are counted from the tile's first, and both ends are multiples of a block.
template <int StageNumber, Zone InZone, bool Reproducible, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_blocks(const Kernel& kernel,
                                               const FrameOf<Traits<Kernel>::dimensions>& frame,
                                               const RowTask<Kernel>& task, int from, int to) {
  using Is = Traits<Kernel>;
  if (from >= to) return;
  typename Kernel::Real running[Is::reductions + 1][block_cells]{};
  begin_maxima<Kernel>(running, Is::reductions);
  for (int block = from; block < to; block += block_cells) {
    update_block<StageNumber, InZone, Reproducible, false>(kernel, frame, task, block, running);
  }
  unrolled<Is::reductions>([&]<int S>() {
    if constexpr (Is::adds_to(StageNumber, S) && InZone != Zone::overlap && !Reproducible) {
#pragma omp simd
      for (int place = 0; place < block_cells; ++place) task.terms[S][place] += running[S][place];
    }
    if constexpr (Is::maximises(StageNumber, S) && InZone != Zone::overlap) {
      for (int place = 0; place < block_cells; ++place) {
        task.terms[S][place] = larger_or_nan(task.terms[S][place], running[S][place]);
      }
    }
  });
}

}  // namespace miniapp::sweep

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

/// Whether a field only remembers another, whose two rings take turns. Its values are then in one
/// of those already, and are last read as they are overwritten.
template <class Kernel>
constexpr bool borrows_ring(int field) {
  using Is = Traits<Kernel>;
  const int source = Is::source(0, field);
  const auto& reach = Kernel::stages[0].reach;
  return Is::stages == 1 && source >= 0 && Is::is(field, Role::evolving) && reach[field] == 0 &&
         Is::is(source, Role::evolving) && reach[source] != 0 && Is::writes(0, source);
}

/// What a run of blocks has to mind.
enum class Zone {
  owned,     ///< Nothing.
  rim,       ///< Its cells belong to other tiles.
  row_end,   ///< It may cross the west or east wall, or the tile's end.
  wall_row,  ///< That, and it is at or past the south or north wall.
};

/// One level's view of one row. Pointers are to the tile's first column.
template <class Kernel>
struct RowTask {
  using Real = typename Kernel::Real;

  const Real* inputs[Traits<Kernel>::fields][3];
  Real* outputs[Traits<Kernel>::fields];
  /// For each sum: with exact sums a term a cell, else a running sum for each place in a block.
  Real* terms[Kernel::sums + 1];
  int x0;
  int owned_columns;  ///< 0 in a row of the rim.
  /// In place, the cells of a block that lie outside these columns must keep their values.
  int writable_from;
  int writable_to;
  int j;
  Index sweep;
  SweepConstantsOf<Kernel> of_sweep;
  RowConstantsOf<Kernel> row;
};

template <int StageNumber, Zone InZone, bool Exact, bool InPlace, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_column(
    const Kernel& kernel, const Frame& frame, const RowTask<Kernel>& task, int column, int place,
    typename Kernel::Real (&running)[Kernel::sums + 1][block_cells]) {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  CellOf<Kernel> cell;
  cell.sweep = task.sweep;
  cell.of_sweep = task.of_sweep;
  cell.row = task.row;
  constexpr bool is_careful = InZone == Zone::row_end || InZone == Zone::wall_row;
  cell.owned = is_careful
                   ? static_cast<unsigned>(column) < static_cast<unsigned>(task.owned_columns)
                   : InZone == Zone::owned;
  unrolled<Is::sums>([&]<int S>() { cell.terms[S] = Exact ? Real{0} : running[S][place]; });
  const auto read = [&]<int F, int Dx, int Dy>() {
    // Another thread may be writing the tallies of the rim.
    if (Is::is(F, Role::tally) && !cell.owned) return Real{0};
    return task.inputs[F][Dy + 1][column + Dx];
  };
  update_cell<StageNumber, is_careful, InZone == Zone::wall_row>(kernel, frame, task.x0 + column,
                                                                 task.j, cell, read);
  const bool is_writable =
      !(InPlace && is_careful) || static_cast<unsigned>(column - task.writable_from) <
                                      static_cast<unsigned>(task.writable_to - task.writable_from);
  unrolled<Is::fields>([&]<int F>() {
    if constexpr (Is::writes(StageNumber, F) && !borrows_ring<Kernel>(F)) {
      if (Is::is(F, Role::tally) ? cell.owned : is_writable)
        task.outputs[F][column] = cell.results[F];
    }
  });
  unrolled<Is::sums>([&]<int S>() {
    if constexpr (Is::adds_to(StageNumber, S) && InZone != Zone::rim) {
      if constexpr (Exact) {
        task.terms[S][column] = cell.terms[S];
      } else {
        running[S][place] = cell.owned ? cell.terms[S] : running[S][place];
      }
    }
  });
}

template <int StageNumber, Zone InZone, bool Exact, bool InPlace, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_block(
    const Kernel& kernel, const Frame& frame, const RowTask<Kernel>& task, int block,
    typename Kernel::Real (&running)[Kernel::sums + 1][block_cells]) {
#pragma omp simd
  for (int place = 0; place < block_cells; ++place) {
    update_column<StageNumber, InZone, Exact, InPlace>(kernel, frame, task, block + place, place,
                                                       running);
  }
}

/// Columns are counted from the tile's first, and both ends are multiples of a block.
template <int StageNumber, Zone InZone, bool Exact, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION void update_blocks(const Kernel& kernel, const Frame& frame,
                                               const RowTask<Kernel>& task, int from, int to) {
  using Is = Traits<Kernel>;
  if (from >= to) return;
  typename Kernel::Real running[Is::sums + 1][block_cells]{};
  for (int block = from; block < to; block += block_cells) {
    update_block<StageNumber, InZone, Exact, false>(kernel, frame, task, block, running);
  }
  unrolled<Is::sums>([&]<int S>() {
    if constexpr (Is::adds_to(StageNumber, S) && InZone != Zone::rim && !Exact) {
#pragma omp simd
      for (int place = 0; place < block_cells; ++place) task.terms[S][place] += running[S][place];
    }
  });
}

}  // namespace miniapp::sweep

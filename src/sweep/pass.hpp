#pragma once

// What the CPU and GPU forms of a pass share.

#include <limits>
#include <utility>

#include "miniapp/detail/sweep/cell.hpp"
#include "miniapp/detail/sweep/cell3.hpp"
#include "miniapp/detail/sweep/fixed_point_sum.hpp"
#include "miniapp/detail/sweep/hooks.hpp"
#include "miniapp/detail/sweep/tiles.hpp"
#include "miniapp/detail/sweep/unrolled.hpp"

namespace miniapp::sweep {

template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION bool uses_accumulator(const Kernel& kernel,
                                                  [[maybe_unused]] int field) {
  if constexpr (CanSpareAccumulators<Kernel>) {
    return kernel.uses(field);
  } else {
    return true;
  }
}

template <class Kernel, class AnyTile>
KOKKOS_FORCEINLINE_FUNCTION AnyTile trimmed_tile([[maybe_unused]] const Kernel& kernel,
                                                 const AnyTile& tile) {
  if constexpr (CanTrimTiles<Kernel>) {
    return kernel.trimmed(tile);
  } else {
    return tile;
  }
}

/// The loads and stores that one pass makes for each cell.
template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION int accesses_of(const Kernel& kernel) {
  using Is = Traits<Kernel>;
  constexpr int always = 2 * Is::count(Role::evolving) + Is::count(Role::constant);
  int accesses = always;
  unrolled<Is::fields>([&]<int F>() {
    constexpr bool accumulates = Is::is(F, Role::accumulator);
    if (accumulates && uses_accumulator(kernel, F)) accesses += 2;
  });
  return accesses;
}

struct NoConstants {};

template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION auto row_constants([[maybe_unused]] const Kernel& kernel,
                                               [[maybe_unused]] const Frame& frame,
                                               [[maybe_unused]] int j) {
  if constexpr (HasRowConstants<Kernel>) {
    return kernel.row(frame.global_y0 +
                      std::min(std::max(j, frame.boundary.y0), frame.boundary.y1 - 1));
  } else {
    return NoConstants{};
  }
}

template <class Kernel>
using RowConstantsOf = decltype(row_constants(std::declval<Kernel>(), Frame{}, 0));

template <class Kernel>
auto sweep_constants([[maybe_unused]] const Kernel& kernel, [[maybe_unused]] Index sweep) {
  if constexpr (HasSweepConstants<Kernel>) {
    return kernel.of_sweep(sweep);
  } else {
    return NoConstants{};
  }
}

template <class Kernel>
using SweepConstantsOf = decltype(sweep_constants(std::declval<Kernel>(), 0));

template <class Kernel>
struct Pass {
  using Real = typename Kernel::Real;

  Kernel kernel;
  /// The kernel in device memory, where it runs ahead of the host's. If set, it replaces `kernel`.
  const Kernel* resident = nullptr;
  /// If set, and true on the device, the pass does nothing.
  const bool* halted = nullptr;
  /// Cell (0, 0) of each field.
  Real* inputs[Traits<Kernel>::fields]{};
  Real* outputs[Traits<Kernel>::fields]{};
  int pitch = 0;
  /// If not 0, the mesh has so many rows, and its own stand in for the ghost rows.
  int period = 0;
  Index plane_pitch = 0;
  FrameOf<Traits<Kernel>::dimensions> frame{};
  int depth = 0;
  Index first_sweep = 0;
  /// If set, this number in device memory is added to `first_sweep`.
  const Index* sweeps_before = nullptr;
  /// Fixed-point sums multiply their terms by these.
  Real scales[Traits<Kernel>::reductions + 1]{};
  SweepConstantsOf<Kernel> of_sweeps[most_depth]{};
};

/// The tiles of one launch. Each leaves depth × reductions partial results.
template <class Partial, int D = 2>
struct Work {
  const TileOf<D>* tiles;
  int count;
  Partial* partials;
};

template <class Kernel, bool Checked = checks_cells>
using CellOf =
    Cell<typename Kernel::Real, Traits<Kernel>::fields, Traits<Kernel>::reductions,
         RowConstantsOf<Kernel>, SweepConstantsOf<Kernel>, Traits<Kernel>::radius, Checked>;

/// The cell that a stage sees, in either dimension.
template <class Kernel, int StageNumber, bool Checked = checks_cells>
using CellIn = std::conditional_t<Traits<Kernel>::dimensions == 3,
                                  Cell3<Kernel, StageNumber, SweepConstantsOf<Kernel>, Checked>,
                                  CellOf<Kernel, Checked>>;

template <class Kernel>
constexpr auto permissions_of(const Stage& stage) {
  constexpr int radius = Traits<Kernel>::radius;
  Permissions<Traits<Kernel>::fields, radius> may{{}, stage.written, stage.added, stage.maximised};
  for (int f = 0; f < Traits<Kernel>::fields; ++f) {
    may.reads[f][radius] = 1U << radius;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (stage.reach[f].contains(dx, dy)) may.reads[f][dy + radius] |= 1U << (dx + radius);
      }
    }
  }
  return may;
}

/// Runs one stage on the local cell (i, j). read<field, dx, dy>() gives the stage's inputs.
/// Without `NearBoundaryRow`, the cell can be near only the west or the east boundary.
template <int StageNumber, bool NearBoundary, bool NearBoundaryRow = NearBoundary, class Kernel,
          class AnyCell, class Read>
KOKKOS_FORCEINLINE_FUNCTION void update_cell(const Kernel& kernel, const Frame& frame, int i, int j,
                                             AnyCell& cell, const Read& read) {
  using Is = Traits<Kernel>;
  using Real = typename Kernel::Real;
  const Tile& boundary = frame.boundary;
  cell.x =
      frame.global_x0 + (NearBoundary ? std::min(std::max(i, boundary.x0), boundary.x1 - 1) : i);
  cell.y =
      frame.global_y0 + (NearBoundaryRow ? std::min(std::max(j, boundary.y0), boundary.y1 - 1) : j);
  cell.has_west = !NearBoundary || i > boundary.x0;
  cell.has_east = !NearBoundary || i + 1 < boundary.x1;
  cell.has_south = !NearBoundaryRow || j > boundary.y0;
  cell.has_north = !NearBoundaryRow || j + 1 < boundary.y1;
  if constexpr (AnyCell::is_checked) {
    constexpr auto may = permissions_of<Kernel>(Kernel::stages[StageNumber]);
    cell.may = may;
  }
  unrolled<Is::side * Is::side * Is::fields>([&]<int N>() {
    constexpr int f = N / (Is::side * Is::side);
    constexpr int row = N / Is::side % Is::side;
    constexpr int column = N % Is::side;
    constexpr int dx = column - Is::radius;
    constexpr int dy = row - Is::radius;
    if constexpr (Is::reads(StageNumber, f, dx, dy)) {
      cell.values[f][row][column] = read.template operator()<f, dx, dy>();
    } else {
      cell.values[f][row][column] = std::numeric_limits<Real>::quiet_NaN();
    }
  });
  unrolled<Is::fields>([&]<int F>() {
    constexpr int source = Is::source(StageNumber, F);
    cell.results[F] = cell(source < 0 ? F : source);
  });

  kernel.update(StageTag<StageNumber>(), cell);

  if constexpr (NearBoundary) {
    // This takes one comparison a cell on a GPU, and has no branch to keep a CPU from vectorising.
    const auto from = [](int first, int k) { return 0U + k - first; };
    const unsigned in_columns = from(boundary.x0, i) < from(boundary.x0, boundary.x1) ? ~0U : 0U;
    const bool inside = NearBoundaryRow
                            ? from(boundary.y0, j) < (from(boundary.y0, boundary.y1) & in_columns)
                            : in_columns != 0;
    unrolled<Is::fields>([&]<int F>() {
      if constexpr (Is::is(F, Role::evolving)) cell.results[F] = inside ? cell.results[F] : cell(F);
      if constexpr (Is::is(F, Role::scratch)) cell.results[F] = inside ? cell.results[F] : Real{0};
    });
  }
}

}  // namespace miniapp::sweep

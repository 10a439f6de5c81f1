#pragma once

// One level's work on one row of a tile, on a CPU: which variant takes which of its blocks.

#include <algorithm>
#include <optional>
#include <type_traits>

#include "miniapp/detail/core/mesh/reproducible_sum.hpp"
#include "miniapp/detail/sweep/cpu/blocks.hpp"

namespace miniapp::sweep {

/// A level's columns. They are counted from the tile's first, in whole blocks.
struct Columns {
  int from;
  int to;
  /// No block within these columns touches the boundary.
  int interior_from;
  int interior_to;
  /// Blocks within these columns touch neither the boundary nor the tile overlap.
  int owned_from;
  int owned_to;
  /// The first ghost column beyond the west boundary, if the level covers it. These columns are
  /// copied, since computing them would take a whole block.
  std::optional<int> ghost;
};

template <class AnyTile>
Columns columns_of(const AnyTile& tile, const AnyTile& boundary, const Widths& overlap,
                   int radius) {
  const int width = tile.x1 - tile.x0;
  const int west_boundary = boundary.x0 - tile.x0;
  const int east_boundary = boundary.x1 - tile.x0;
  const int from = round_down(std::max(-overlap.west, west_boundary), block_cells);
  const int to = round_up(std::min(width + overlap.east, east_boundary + radius), block_cells);
  const int interior_from = std::clamp(round_up(west_boundary + 1, block_cells), from, to);
  const int ragged_end = width % block_cells != 0 ? width : to;
  const int interior_to = std::clamp(
      round_down(std::min(east_boundary - 1, ragged_end), block_cells), interior_from, to);
  return {from,
          to,
          interior_from,
          interior_to,
          std::clamp(0, interior_from, interior_to),
          std::clamp(width, interior_from, interior_to),
          west_boundary > -overlap.west ? std::optional(west_boundary - 1) : std::nullopt};
}

template <int StageNumber, class Kernel>
void keep_ghost(const RowTask<Kernel>& task, int column) {
  using Is = Traits<Kernel>;
  unrolled<Is::fields>([&]<int F>() {
    if constexpr (Is::writes(StageNumber, F) && !Is::is(F, Role::accumulator) &&
                  !borrows_ring<Kernel>(F)) {
      task.outputs[F][column] = Is::is(F, Role::evolving) ? task.inputs[F][Is::radius][column] : 0;
    }
  });
}

/// `at_boundary` says that the row is at or beyond a boundary in y or z. Reproducible sums go
/// straight into `partials`, which are those of the row's sweep. As a call of its own, this would
/// reload the kernel and the task after every store, which nearly halves the speed of a cheap
/// kernel.
template <int StageNumber, class Kernel, class Partial>
[[gnu::always_inline]] inline void update_row(const Kernel& kernel,
                                              const FrameOf<Traits<Kernel>::dimensions>& frame,
                                              const RowTask<Kernel>& task, const Columns& columns,
                                              bool at_boundary,
                                              [[maybe_unused]] Partial* partials) {
  using Is = Traits<Kernel>;
  constexpr bool reproducible = std::is_same_v<SumIn<Partial>, ReproducibleSum>;
  const auto row_end = [&](int from, int to) {
    update_blocks<StageNumber, Zone::row_end, reproducible>(kernel, frame, task, from, to);
  };
  const auto overlap = [&](int from, int to) {
    update_blocks<StageNumber, Zone::overlap, reproducible>(kernel, frame, task, from, to);
  };

  for (int k = 0; columns.ghost && k < Is::radius; ++k) {
    keep_ghost<StageNumber>(task, *columns.ghost - k);
  }
  if (at_boundary) {
    update_blocks<StageNumber, Zone::boundary_row, reproducible>(kernel, frame, task, columns.from,
                                                                 columns.to);
  } else {
    row_end(columns.from, columns.interior_from);
    overlap(columns.interior_from,
            task.owned_columns > 0 ? columns.owned_from : columns.interior_to);
    if (task.owned_columns > 0) {
      update_blocks<StageNumber, Zone::owned, reproducible>(kernel, frame, task, columns.owned_from,
                                                            columns.owned_to);
      overlap(columns.owned_to, columns.interior_to);
    }
    row_end(columns.interior_to, columns.to);
  }
  if constexpr (reproducible) {
    unrolled<Is::reductions>([&]<int S>() {
      if constexpr (Is::adds_to(StageNumber, S)) {
        sum_in(partials[S]).add(task.terms[S], task.owned_columns);
      }
    });
  }
}

}  // namespace miniapp::sweep

#pragma once

// What a GPU thread needs from other threads in a 3-D pass, and where it finds it. The thread's
// patch is two columns of a few rows. Lanes lie side by side in x, and the warps of a block in y.

#include <algorithm>
#include <array>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/sweep/schedule.hpp"
#include "miniapp/detail/sweep/taps.hpp"

namespace miniapp::sweep {

/// Wider patches would need fewer shuffles, but a block's cells would be further from a square.
inline constexpr int patch_columns = 2;
/// The lanes that share a row of a block. One of AMD's wavefronts serves as two such warps.
inline constexpr int block_lanes = 32;

/// The cells of a plane that a block can own, once it has left room for the halo of a pass.
constexpr Extent owned_by_block(const Tuning& tuning, const Widths& halo, int lanes) {
  return {lanes * patch_columns - round_up(halo.west, int{patch_columns}) -
              round_up(halo.east, int{patch_columns}),
          tuning.gpu_warps * tuning.gpu_rows - halo.south - halo.north};
}

/// The values around a patch that one stage reads. Offsets count from the patch's first cell.
template <class Kernel, int StageNumber>
struct Fringe {
  static constexpr int patch_rows = Kernel::tuning.gpu_rows;

  struct List {
    [[nodiscard]] constexpr int find(const Tap& tap) const {
      int place = 0;
      while (place < count && taps[place] != tap) ++place;
      return place;
    }
    constexpr void add(const Tap& tap) {
      if (find(tap) == count) taps[count++] = tap;
    }

    std::array<Tap, patch_columns * patch_rows * tap_count<Kernel>(StageNumber)> taps{};
    int count = 0;
  };

  constexpr Fringe() {
    visit_taps<Kernel>(StageNumber, [&](const Tap& tap) {
      for (int row = tap.dy; row < tap.dy + patch_rows; ++row) {
        if (row < 0 || row >= patch_rows) rows.add({tap.field, 0, row, tap.dz});
        for (int column = tap.dx; column < tap.dx + patch_columns; ++column) {
          if (column < 0 || column >= patch_columns) cells.add({tap.field, column, row, tap.dz});
        }
      }
    });
  }

  /// Rows to the south and north, which come from other warps through shared memory.
  List rows;
  /// Cells to the west and east, also of those rows, which come from other lanes by shuffles.
  List cells;
};

/// Where in shared memory a warp leaves the rows that other warps read. Each version of a field has
/// a ring with a slot for each step that is still read and one that is being written, so that one
/// barrier in each step is enough.
template <class Kernel, int Depth>
struct SharedRows {
  using Is = Traits<Kernel>;
  static constexpr int patch_rows = Kernel::tuning.gpu_rows;

  struct Ring {
    [[nodiscard]] constexpr bool has(int row) const {
      return row < first_rows || row >= patch_rows - last_rows;
    }
    [[nodiscard]] constexpr int rows() const {
      return std::min(first_rows + last_rows, int{patch_rows});
    }
    [[nodiscard]] constexpr int place_of(int row) const {
      return start + (row < first_rows ? row : rows() - patch_rows + row);
    }

    int start = 0;
    int slots = 0;
    /// So many of the patch's first and last rows are shared.
    int first_rows = 0;
    int last_rows = 0;
  };

  constexpr SharedRows() {
    for (int level = 0; level < schedule.level_count; ++level) {
      visit_taps<Kernel>(level % Is::stages, [&](const Tap& tap) {
        if (tap.dy == 0) return;
        Ring& ring = rings[schedule.levels[level].inputs[tap.field].writer + 1][tap.field];
        ring.slots = std::max(ring.slots, age_of(level, tap) + 1);
        ring.first_rows = std::max(ring.first_rows, tap.dy);
        ring.last_rows = std::max(ring.last_rows, -tap.dy);
      });
    }
    for (auto& of_writer : rings) {
      for (Ring& ring : of_writer) {
        ring.start = rows_of_warp;
        rows_of_warp += ring.slots * ring.rows();
      }
    }
  }

  /// The steps since the plane was made that a level reads at this tap.
  [[nodiscard]] constexpr int age_of(int level, const Tap& tap) const {
    return schedule.levels[level].lag - schedule.levels[level].inputs[tap.field].lag - tap.dz;
  }
  [[nodiscard]] constexpr Ring ring_read_by(int level, int field) const {
    return rings[schedule.levels[level].inputs[field].writer + 1][field];
  }
  [[nodiscard]] constexpr int bytes_of_block() const {
    return Kernel::tuning.gpu_warps * rows_of_warp * block_lanes * patch_columns *
           static_cast<int>(sizeof(typename Kernel::Real));
  }

  Schedule<Kernel, Depth> schedule{Depth};
  std::array<std::array<Ring, Is::fields>, Depth * Is::stages + 1> rings{};
  int rows_of_warp = 0;
};

/// The shared memory that a block can have on every GPU.
inline constexpr int least_shared_bytes = 64 * 1024;

}  // namespace miniapp::sweep

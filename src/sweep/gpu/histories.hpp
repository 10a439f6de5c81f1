#pragma once

// What a lane of a strip keeps in registers, and what it needs from other lanes.

#include <algorithm>
#include <array>

#include "miniapp/detail/sweep/schedule.hpp"

namespace miniapp::sweep {

/// Whether any of a lane's cells reads this column, which is counted from the lane's first.
template <class Kernel>
constexpr bool lane_reads(int stage, int field, int column, int dy, int lane_cells) {
  for (int cell = 0; cell < lane_cells; ++cell) {
    if (Traits<Kernel>::reads(stage, field, column - cell, dy)) return true;
  }
  return false;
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

}  // namespace miniapp::sweep

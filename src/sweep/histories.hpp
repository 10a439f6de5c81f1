#pragma once

#include <algorithm>
#include <array>

#include "miniapp/detail/sweep/schedule.hpp"

namespace miniapp::sweep {

/// Where a pass keeps the recent rows of each version of each field, in a GPU's registers or a
/// CPU's rings. In 3-D, these rows are planes.
template <class Kernel, int MostDepth>
struct Histories {
  using Is = Traits<Kernel>;
  struct Span {
    int first = 0;
    int rows = 1;
  };

  constexpr explicit Histories(int depth) : schedule(depth) {
    for (int level = 0; level < schedule.level_count; ++level) {
      for (int f = 0; f < Is::fields; ++f) {
        const Version version = schedule.levels[level].inputs[f];
        const int oldest =
            schedule.levels[level].lag - version.lag + Is::behind(level % Is::stages, f);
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

  Schedule<Kernel, MostDepth> schedule;
  std::array<std::array<Span, Is::fields>, MostDepth * Is::stages + 1> spans{};
  int total_rows = 0;
};

}  // namespace miniapp::sweep

#pragma once

#include "core/box.hpp"

namespace miniapp {

/// Where a field's cells lie in its allocation. Cell 0 of every row starts a cache line.
///
/// Vector code may read (never write) past the ghost cells: one more row each way, and the rest
/// of a line and one more at either end of a row.
struct FieldLayout {
  static constexpr Index alignment_bytes = 128;

  FieldLayout(const Extent& owned, Index halo, Index element_bytes) {
    const Index line = alignment_bytes / element_bytes;
    const Index left = round_up(halo, line) + line;
    // A row's left ghost cells fill the end of the line that the row before leaves unused.
    pitch = round_up(owned.x + 2 * halo, line);
    origin = (halo + 1) * pitch + left;
    elements = origin + (owned.y + halo + 1) * pitch + left + line;
  }

  Index pitch;
  Index origin;
  Index elements;
};

}  // namespace miniapp

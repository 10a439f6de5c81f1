#pragma once

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

/// Where a field's cells lie in its allocation. Cell 0 of every row starts a cache line.
///
/// Vector code may read (never write) past the ghost cells: one more row each way, and the rest
/// of a line and one more at either end of a row.
struct FieldLayout {
  static constexpr Index alignment_bytes = 128;
  /// Addresses this far apart compete for one set of a CPU's nearest cache, and a load waits for a
  /// store to the other. So neither the rows of a field nor two fields are kept in step with it.
  static constexpr Index aliasing_bytes = 4096;

  FieldLayout(const Extent& owned, Index halo, Index element_bytes) {
    const Index line = alignment_bytes / element_bytes;
    const Index left = round_up(halo, line) + line;
    // A row's left ghost cells fill the end of the line that the row before leaves unused.
    pitch = round_up(owned.x + 2 * halo, line);
    if (pitch * element_bytes % (aliasing_bytes / 2) == 0) pitch += line;
    origin = (halo + 1) * pitch + left;
    elements = origin + (owned.y + halo + 1) * pitch + left + aliasing_bytes / element_bytes;
  }

  /// How far into its allocation the next field starts: at a line, and out of step with the last.
  static Index bytes_to_skip(const void* allocation);

  Index pitch;
  Index origin;
  Index elements;
};

}  // namespace miniapp

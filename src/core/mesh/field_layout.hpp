#pragma once

#include "miniapp/detail/core/mesh/box.hpp"

namespace miniapp {

/// Where a field's cells lie in its allocation. Cell 0 of every row starts a cache line.
///
/// Vector code may read (never write) past the ghost cells: one more row each way, and the rest
/// of a line and one more at either end of a row. In 3-D there is no further plane.
struct FieldLayout {
  static constexpr Index alignment_bytes = 128;
  /// Addresses this far apart compete for one set of a CPU's nearest cache, and a load waits for a
  /// store to the other. So neither the rows of a field nor two fields are kept in step with it.
  static constexpr Index aliasing_bytes = 4096;

  template <int D = 2>
  FieldLayout(const ExtentOf<D>& owned, Index halo, Index element_bytes) {
    const Index line = alignment_bytes / element_bytes;
    const Index left = round_up(halo, line) + line;
    // A row's left ghost cells fill the end of the line that the row before leaves unused.
    pitch = round_up(owned.x + 2 * halo, line);
    if (pitch * element_bytes % (aliasing_bytes / 2) == 0) pitch += line;
    origin = (halo + 1) * pitch + left;
    elements = origin + (owned.y + halo + 1) * pitch + left + aliasing_bytes / element_bytes;
    if constexpr (D == 3) {
      plane_pitch = (owned.y + 2 * halo) * pitch;
      if (plane_pitch * element_bytes % (aliasing_bytes / 2) == 0) plane_pitch += pitch;
      origin += halo * plane_pitch;
      elements += std::max<Index>(owned.z + 2 * halo - 1, 0) * plane_pitch;
    }
  }

  /// How far into its allocation the next field starts: at a line, and out of step with the last.
  static Index bytes_to_skip(const void* allocation);

  Index pitch;
  Index origin;
  Index elements;
  Index plane_pitch = 0;  ///< A multiple of `pitch`.
};

}  // namespace miniapp

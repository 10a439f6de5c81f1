#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io {

/// This rank's part of a global array that goes into a file.
struct StoredSlab {
  /// It refuses a slab that reaches beyond its axes, whose values would land in another dataset.
  static StoredSlab of(const Variable& variable);

  /// The values of some whole rows of the slab, in host memory and without gaps.
  [[nodiscard]] std::vector<std::byte> packed(const Box3& rows) const;
  /// The same array with NaN wherever the mask is NaN. Its rows are made on demand.
  [[nodiscard]] StoredSlab masked_by(const StoredSlab& mask) const;

  Slab slab;
  Extent3 shape;     ///< Of the whole array.
  Index offset = 0;  ///< Of the array's first byte in the file, if it lies there row after row.
  /// As in a Variable, but the values have the slab's type.
  std::function<void(const Box& rows, void* values)> make_rows{};
};

}  // namespace miniapp::io

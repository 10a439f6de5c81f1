#pragma once

// How the cells of a level (children) lie in those of the next (parents). Prolongation P copies a
// parent's value to its children, and restriction is its transpose.

#include <algorithm>
#include <array>

#include "miniapp/detail/core/runtime/backend.hpp"
#include "miniapp/detail/solve/multigrid/coarsening.hpp"

namespace miniapp::solve {

/// All indices are local. In 2-D, the third axis has one cell.
struct Transfer {
  template <int D>
  static Transfer between(const DecompositionOf<D>& fine, const DecompositionOf<D>& coarse,
                          const ExtentOf<D>& factor) {
    Transfer map;
    for (int axis = 0; axis < D; ++axis) {
      const Index corner = fine.owned().low(axis);
      map.first[axis] = static_cast<int>(factor[axis] * coarse.owned().low(axis) - corner);
      map.shift[axis] = static_cast<int>(factor[axis] - 1);
      map.end[axis] = static_cast<int>(fine.cells()[axis] - corner);
    }
    return map;
  }

  /// The parent of the ghost cell after the mesh is a ghost cell too, even if the last parent has
  /// only one child.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int parent(int axis, int child) const {
    return (child - first[axis] + (child >= end[axis] ? shift[axis] : 0)) >> shift[axis];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_child(int axis, int parent) const {
    return first[axis] + (parent << shift[axis]);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int last_child(int axis, int parent) const {
    return std::min(first_child(axis, parent) + shift[axis], end[axis] - 1);
  }
  template <int D>
  [[nodiscard]] BoxOf<D> children(BoxOf<D> parents) const {
    for (int axis = 0; axis < D; ++axis) {
      parents = parents.with(axis, first_child(axis, static_cast<int>(parents.low(axis))),
                             last_child(axis, static_cast<int>(parents.high(axis)) - 1) + 1);
    }
    return parents;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_child(int i, int j, int k, const Visit& visit) const {
    for (int z = first_child(2, k); z <= last_child(2, k); ++z) {
      for (int y = first_child(1, j); y <= last_child(1, j); ++y) {
        for (int x = first_child(0, i); x <= last_child(0, i); ++x) visit(x, y, z);
      }
    }
  }

  /// This is the first child of parent 0.
  std::array<int, 3> first{};
  /// A shift is 1 along an axis that is coarsened, and otherwise 0.
  std::array<int, 3> shift{};
  /// The fine mesh ends here, even if it is periodic.
  std::array<int, 3> end{1, 1, 1};
};

}  // namespace miniapp::solve

#pragma once

// The shapes of multigrid's levels, and which ranks hold them.

#include <array>
#include <span>

#include "miniapp/detail/core/mesh/decomposition.hpp"

namespace miniapp::solve {

/// One axis of a level. Each cell joins `width` of the mesh's cells, but the last takes the rest.
/// Lengths are counted in cells of the mesh.
struct LevelAxis {
  [[nodiscard]] constexpr Index last_width() const { return mesh_cells - (cells - 1) * width; }
  [[nodiscard]] constexpr Index width_of(Index cell) const {
    return cell + 1 == cells ? last_width() : width;
  }
  /// Returns the distance between the centres on either side of the face below a cell. On a
  /// boundary, it ends at the face.
  [[nodiscard]] constexpr double gap(Index face, bool is_periodic = false) const {
    const Index below = face > 0 ? width_of(face - 1) : is_periodic ? last_width() : 0;
    const Index above = face < cells ? width_of(face) : is_periodic ? width_of(0) : 0;
    return static_cast<double>(below + above) / 2;
  }

  Index mesh_cells;
  Index cells;
  Index width;
};

template <int D>
struct LevelShape {
  /// The finest level.
  explicit LevelShape(const ExtentOf<D>& mesh_cells) {
    for (int axis = 0; axis < D; ++axis) axes[axis] = {mesh_cells[axis], mesh_cells[axis], 1};
  }

  constexpr const LevelAxis& operator[](int axis) const { return axes[axis]; }
  [[nodiscard]] ExtentOf<D> cells() const {
    ExtentOf<D> counts;
    for (int axis = 0; axis < D; ++axis) counts[axis] = axes[axis].cells;
    return counts;
  }

  std::array<LevelAxis, D> axes;
};

/// Returns the fine cells that a coarse one spans along each axis, 1 or 2.
template <int D>
ExtentOf<D> factor_between(const LevelShape<D>& fine, const LevelShape<D>& coarse) {
  ExtentOf<D> factor;
  for (int axis = 0; axis < D; ++axis) factor[axis] = coarse[axis].width / fine[axis].width;
  return factor;
}

/// The sides of a cell of the mesh, in any unit.
using Spacing = std::span<const double>;

/// Joins cells in pairs along each axis. Stretched cells are semi-coarsened, along their short
/// sides alone, since a point smoother only smooths in those directions. A side is doubled if it is
/// at most √2 times the shortest, which brings the cell nearer to a cube.
template <int D>
LevelShape<D> coarsened(const LevelShape<D>& shape, Spacing spacing);

/// Returns the cells of all coarse levels, for each cell of the mesh.
template <int D>
double coarse_cells_per_cell(const ExtentOf<D>& cells, Spacing spacing);

/// A coarse cell belongs to the rank of its first fine cell.
template <int D>
PartitionOf<D> coarsened(const PartitionOf<D>& fine, const ExtentOf<D>& factor);

/// Agglomerates a level: merges neighbouring boxes until the largest has `fewest_cells`, and none
/// is so thin that coarsening could empty it. The ranks that lose their boxes idle.
template <int D>
PartitionOf<D> agglomerated(const PartitionOf<D>& partition, Index fewest_cells);

/// Returns the ranks that work on a level whose cells come from `outer`.
template <int D>
DecompositionOf<D> working_mesh(const DecompositionOf<D>& outer);

/// Tells whether cells have to be moved between two decompositions of a mesh.
template <int D>
bool differ(const DecompositionOf<D>& a, const DecompositionOf<D>& b) {
  for (int axis = 0; axis < D; ++axis) {
    if (a.partition.cuts(axis) != b.partition.cuts(axis)) return true;
  }
  return a.options.loopback != b.options.loopback;
}

}  // namespace miniapp::solve

#pragma once

// The shapes of multigrid's levels, and which ranks hold them.

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

/// One axis of a level. Each cell joins `width` of the mesh's cells, but the last takes the rest.
struct LevelAxis {
  [[nodiscard]] constexpr Index cells() const { return ceil_divide(mesh_cells, width); }
  [[nodiscard]] constexpr Index last_width() const { return mesh_cells - (cells() - 1) * width; }
  /// Returns the distance from the centre of a cell to that of the next, in cells of the mesh.
  [[nodiscard]] constexpr double distance_after(Index cell) const {
    return static_cast<double>(width + (cell + 2 == cells() ? last_width() : width)) / 2;
  }

  Index mesh_cells;
  Index width = 1;
};

struct LevelShape {
  [[nodiscard]] Extent cells() const { return {x.cells(), y.cells()}; }

  LevelAxis x;
  LevelAxis y;
};

/// Coarsens by 2 × 2 cells. Stretched cells are semi-coarsened, along their short side alone, since
/// a point smoother only smooths in that direction. Doubling one side brings a cell nearer to a
/// square once its aspect ratio exceeds √2. `aspect` is Δx / Δy of the mesh.
LevelShape coarsened(const LevelShape& shape, double aspect);

/// A coarse cell belongs to the rank of its first fine cell.
Partition coarsened(const Partition& fine, const Extent& factor);

/// Agglomerates a level: merges neighbouring boxes until the largest has `fewest_cells`, and none
/// is so thin that coarsening could empty it. The ranks that lose their boxes idle.
Partition agglomerated(const Partition& partition, Index fewest_cells);

}  // namespace miniapp::tealeaf

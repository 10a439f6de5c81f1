#pragma once

// Makes the multigrid preconditioner for each form of the matrix.

#include <memory>

#include "miniapp/detail/solve/cg/flexible_cg.hpp"
#include "miniapp/detail/solve/multigrid/coarsening.hpp"
#include "miniapp/detail/solve/operators/weights.hpp"

namespace miniapp::solve {

/// Returns the halo that a `System` needs for multigrid.
template <int D>
int multigrid_halo();

/// Returns the memory of a `System`'s multigrid, for each cell.
template <int D>
double multigrid_bytes_per_cell(const ExtentOf<D>& cells, Spacing spacing);

template <int D>
PreconditionerPointer<float, D> make_multigrid(const System<D>& system);

/// Returns the memory of a V-cycle for each cell, with so many arrays in the finest matrix.
template <int D>
double v_cycle_bytes_per_cell(const ExtentOf<D>& cells, Spacing spacing, int arrays) {
  // A coarse level has y, two of x, its inverse diagonal and its matrix. Until the next has been
  // made, it has a second matrix for the boundary.
  return sizeof(float) * (2 + arrays + (6 + 2 * D) * coarse_cells_per_cell(cells, spacing));
}

/// What multigrid needs to know beyond the matrix.
template <int D>
struct Geometry {
  std::array<double, D> spacing;
  /// Each is 1 / (the weight of a boundary face, were k infinite) for a Robin condition, or else 0.
  Sides<double, D> films;
  /// The resistivity in the ghost cells beyond each boundary.
  Sides<double, D> beyond;
};

template <int D>
PreconditionerPointer<float, D> make_multigrid(const DecompositionOf<D>& mesh,
                                               const UniformWeights<double, D>& a,
                                               const Geometry<D>& geometry);
template <int D>
PreconditionerPointer<float, D> make_multigrid(const DecompositionOf<D>& mesh,
                                               const HarmonicWeights<double, D>& a,
                                               const Geometry<D>& geometry);

}  // namespace miniapp::solve

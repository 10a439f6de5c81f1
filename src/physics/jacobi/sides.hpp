#pragma once

#include <cmath>
#include <numbers>

#include <miniapp/mesh.hpp>

#include "jacobi/separable.hpp"

namespace miniapp::jacobi {

/// For a 2-D sweep, the ghost rows' sides are those of the rows that they stand for. In the output,
/// the four corners have values of their own.
enum class Sides { for_sweep, for_output };

/// Sets the Dirichlet values in the ghost cells west and east of the mesh:
///
///     u = sin(2πy / (ny − 1)),    or in 3-D    u = sin(2πy / (ny − 1)) · sin(2πz / (nz − 1))
template <class Real, int D>
void set_sides(const Field<Real, D>& u, const DecompositionOf<D>& mesh, Sides use) {
  const ExtentOf<D> interior = mesh.cells();
  const BoxOf<D> rows = box_of(interior).grown(D == 2 ? u.halo() : 0);
  const auto sine = [&](int axis, Index cell) {
    const Index wraps = use == Sides::for_sweep ? round_down(cell, interior[axis]) : 0;
    const Index point = 1 + cell - wraps;
    return axis == 0 ? 1 : std::sin(2 * std::numbers::pi * point / (interior[axis] + 1));
  };
  for (const Index x : {Index{-1}, interior.x}) set_separable(u, rows.with(0, x, x + 1), sine);
}

}  // namespace miniapp::jacobi

#pragma once

// The radiation condition that lets waves leave the grid. It keeps land at rest.

#include <limits>

#include <miniapp/mesh.hpp>

#include "easywave/earth.hpp"
#include "easywave/ocean/coefficients.hpp"

namespace miniapp::easywave {

/// Flather's condition lets the flux √(gD)·h out through a boundary node's outer faces. With h
/// centred in time, which can only remove energy, the new height is
///
///     h′ = (h* − C·h) / (1 + C)        C = Σ √(gD)·Δt / (2Δ)
///
/// where h* is the height that the `interior` faces alone would give, and the sum runs over the
/// outer faces, with the spacing Δ across each. A GPU uses its approximate reciprocal square root,
/// because its exact division and root are subroutines that would stall the whole kernel.
template <class Kernel, class Cell>
KOKKOS_FORCEINLINE_FUNCTION float flather_height(const Cell& cell, float interior) {
  // The flags are used as numbers, since GCC does not vectorise a selection by them.
  const auto x_faces = static_cast<float>(2 - int{cell.has_west} - int{cell.has_east});
  const auto y_faces = static_cast<float>(2 - int{cell.has_south} - int{cell.has_north});
  const float outer_faces = multiply_add(x_faces, cell.row.m_unit, y_faces * cell.row.n_unit);
  const float ratio = larger(cell(Kernel::depth) * static_cast<float>(1 / gravity),
                             std::numeric_limits<float>::min());
#ifdef MINIAPP_COMPILING_FOR_GPU
  const float half_courant = outer_faces * ratio * math::rsqrt(ratio);
  const float root = math::rsqrt(1 + half_courant);
  return multiply_add(-half_courant, cell(Kernel::h), interior) * root * root;
#else
  const float half_courant = outer_faces * math::sqrt(ratio);
  return multiply_add(-half_courant, cell(Kernel::h), interior) / (1 + half_courant);
#endif
}

}  // namespace miniapp::easywave

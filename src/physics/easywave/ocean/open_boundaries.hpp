#pragma once

// The new height of a node on an open edge, by either of two rules. Land stays at rest under both.
// A GPU's exact quotient and root are subroutines, for which the whole pass would wait, so it uses
// its approximate reciprocal root.

#include <limits>

#include <miniapp/mesh.hpp>

#include "easywave/earth.hpp"
#include "easywave/ocean/coefficients.hpp"

namespace miniapp::easywave {

/// Flather's condition lets the flux √(gD)·h out through the outer faces. With h centred in time,
/// that only ever removes energy. The inner faces alone would take the height to `filled`.
template <class Kernel, class Cell>
KOKKOS_FORCEINLINE_FUNCTION float flather_height(const Cell& cell, float filled) {
  // Flags become numbers, since GCC does not vectorise a choice by them.
  const auto x_faces = static_cast<float>(2 - int{cell.has_west} - int{cell.has_east});
  const auto y_faces = static_cast<float>(2 - int{cell.has_south} - int{cell.has_north});
  const float outer_faces = multiply_add(x_faces, cell.row.m_unit, y_faces * cell.row.n_unit);
  const float ratio = larger(cell(Kernel::depth) * static_cast<float>(1 / gravity),
                             std::numeric_limits<float>::min());
#ifdef MINIAPP_COMPILING_FOR_GPU
  const float half_courant = outer_faces * ratio * math::rsqrt(ratio);
  const float root = math::rsqrt(1 + half_courant);
  return multiply_add(-half_courant, cell(Kernel::h), filled) * root * root;
#else
  const float half_courant = outer_faces * math::sqrt(ratio);
  return multiply_add(-half_courant, cell(Kernel::h), filled) / (1 + half_courant);
#endif
}

/// easyWave sets the height of a wave that leaves with the flux that is there: ±|flux| / √(gD).
template <class Kernel, class Cell>
KOKKOS_FORCEINLINE_FUNCTION float easywave_height(const Cell& cell) {
  // Faces past the edge carry nothing, so each sum is of the one or two that exist. Across an
  // edge, u and v point outward.
  const bool between_columns = cell.has_west & cell.has_east;
  const bool between_rows = cell.has_south & cell.has_north;
  const float u_share = between_columns ? 0.5F : (cell.has_west ? 1.0F : -1.0F);
  const float v_share = between_rows ? 0.5F : (cell.has_south ? 1.0F : -1.0F);
  const float u = (cell(Kernel::m) + cell.west(Kernel::m)) * cell.row.m_unit * u_share;
  const float v = (cell(Kernel::n) + cell.south(Kernel::n)) * (cell.row.n_unit * v_share);
  const float flux_squared = multiply_add(u, u, v * v);
  const float speed_squared = static_cast<float>(gravity) * cell(Kernel::depth);
#ifdef MINIAPP_COMPILING_FOR_GPU
  const float product = flux_squared * speed_squared;
  const float root = flux_squared * math::rsqrt(product);
  const float size = product >= std::numeric_limits<float>::min() ? root : 0;
#else
  const float size = larger(math::sqrt(flux_squared / speed_squared), 0.0F);
#endif
  return (between_rows ? u : v) < 0 ? -size : size;
}

}  // namespace miniapp::easywave

#pragma once

#include <limits>
#include <miniapp/mesh.hpp>
#include "easywave/earth.hpp"

namespace miniapp::easywave {

/// easyWave's radiation condition gives a boundary node the height of a plane wave that carries the
/// flux found there:
///
///     h′ = ±√(M² + N²) / √(gD)
///
/// The sign is that of the outward flux. A GPU uses its approximate reciprocal square root, for the
/// same reason as in Flather's condition.
template <class Kernel, class Cell>
KOKKOS_FORCEINLINE_FUNCTION float easywave_height(const Cell& cell) {
  // Faces beyond the boundary carry no flux, so each sum is over the one or two faces that exist.
  // The component across the boundary points outward.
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

#pragma once

// The depth of the water on the face between two cells, and the flux through it.

#include <miniapp/mesh.hpp>

namespace miniapp::easywave::coast {

/// The depth at the level e on a face between the beds a and b, before it is cut off at 0:
///
///     H(e) = min(e − ½(a + b), 2(e − max(a, b)))
///
/// The first term is of second order in the bed. The second closes the face as the higher cell
/// falls dry, so that a cell cannot lose more than it holds while |u| ≤ ½Δx/Δt.
KOKKOS_FORCEINLINE_FUNCTION float signed_face_depth(float level, float a, float b) {
  const float over_sill = level - larger(a, b);
  return smaller(multiply_add(-0.5F, a + b, level), over_sill + over_sill);
}

KOKKOS_FORCEINLINE_FUNCTION float face_depth(float level, float a, float b) {
  return larger(signed_face_depth(level, a, b), 0.0F);
}

/// The flux u·H(η upwind) from cell a to cell b, in m²/s.
KOKKOS_FORCEINLINE_FUNCTION float face_flux(float velocity, float surface_a, float surface_b,
                                            float bed_a, float bed_b) {
  return velocity * face_depth(velocity > 0 ? surface_a : surface_b, bed_a, bed_b);
}

}  // namespace miniapp::easywave::coast

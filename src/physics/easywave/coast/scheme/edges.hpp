#pragma once

// The water that crosses the boundary. An edge cell is an ordinary cell, whose outer face of length
// L carries Flather's transport, centred in time so that it can only remove energy:
//
//     T = T₀ + K·(½(η + η′) − η_ext)        K = L·√(gh)
//
// An open side has T₀ = η_ext = 0, an incoming wave η_i has η_ext = 2η_i, and a wall has K = 0.

#include <miniapp/approximate.hpp>
#include <miniapp/mesh.hpp>

#include "easywave/coast/boundary.hpp"
#include "easywave/earth.hpp"

namespace miniapp::easywave::coast {

/// What changes from step to step.
struct Forcing {
  /// The time at the end of the step.
  float time;
  /// How far the middle of the step lies from `level_before` towards `level_after`.
  float progress;
  /// Each side's η_ext from its series, or the level at which it is held.
  float west_level;
  float east_level;
  float south_level;
  float north_level;
  /// It has the bit 1 << side for each side that is held.
  unsigned held;
};

struct Edges {
  /// Returns the new level of an edge cell, given the level `inner` that its other faces leave.
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION float level(const Cell& cell, float old, float bed, float inner,
                                          float step) const {
    const Forcing& forcing = cell.of_sweep;
    const Side x_side = cell.has_west ? east : west;
    const Side y_side = cell.has_south ? north : south;
    // The columns count on past the seam of a grid that circles the globe.
    const int column = cell.x + (cell.x < 0 ? columns : 0) - (cell.x >= columns ? columns : 0);
    const Extent cells{columns, rows};
    Crossing x;
    Crossing y;
    if (!(cell.has_west && cell.has_east)) {
      x = crossing(faces + first_face(x_side, cells) + cell.y, forcing, x_side,
                   cell.has_west ? forcing.east_level : forcing.west_level, old, bed,
                   step * cell.row.inverse_width, step * cell.row.inverse_width * inverse_height);
    }
    if (!(cell.has_south && cell.has_north)) {
      y = crossing(faces + first_face(y_side, cells) + column, forcing, y_side,
                   cell.has_south ? forcing.north_level : forcing.south_level, old, bed,
                   step * inverse_height, step * cell.row.inverse_width * inverse_height);
    }
    const float mean = (inner + old) / 2;
    const float loss =
        (x.loss(mean) + y.loss(mean)) * approximate::reciprocal(1 + (x.courant + y.courant) / 2);
    float level = larger(inner - loss, smaller(bed, inner));
    if (x.is_held || y.is_held) level = larger(x.is_held ? x.outside : y.outside, bed);
    if (cell.owned && level != inner) {
      const double area = 1 / (double{cell.row.inverse_width} * inverse_height);
      const double total = area * (double{inner} - level);
      const bool has_both = x.face != nullptr && y.face != nullptr;
      const double along_x = has_both ? area * x.loss((level + old) / 2) : total;
      // Nothing waits for an atomic sum, whereas a GPU would wait for a load.
      if (x.face != nullptr) Kokkos::atomic_add(&x.face->outflow, along_x);
      if (y.face != nullptr)
        Kokkos::atomic_add(&y.face->outflow, has_both ? total - along_x : total);
    }
    return level;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float passes(Side side) const {
    return static_cast<float>(~walls >> side & 1U);
  }

  OuterFace* faces;
  int columns;
  int rows;
  float inverse_height;
  /// It has the bit 1 << side for each wall.
  unsigned walls;
  /// Land on the boundary is a wall, unless a parent grid floods it.
  bool is_nested;

private:
  /// One outer face, in terms of the fall of the cell's level in one step.
  struct Crossing {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float loss(float level) const {
      return multiply_add(courant, level - outside, given);
    }

    OuterFace* face = nullptr;
    float given = 0;
    float courant = 0;
    float outside = 0;
    bool is_held = false;
  };

  KOKKOS_FORCEINLINE_FUNCTION Crossing crossing(OuterFace* face, const Forcing& forcing, Side side,
                                                float series_level, float old, float bed,
                                                float step_by_length, float step_by_area) const {
    const float depth = larger(old - bed, 0.0F);
    const float wave_depth = is_nested || bed < 0 ? smaller(face->depth, depth) : 0;
    const float outside =
        multiply_add(forcing.progress, face->level_after - face->level_before, face->level_before);
    return {face, smaller(face->transport * step_by_area, depth / 2),
            step_by_length * approximate::sqrt(static_cast<float>(gravity) * wave_depth),
            outside + series_level, (forcing.held >> side & 1U) != 0};
  }
};

}  // namespace miniapp::easywave::coast

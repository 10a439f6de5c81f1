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
#include "easywave/coast/model.hpp"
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

/// The terms of an OuterFace that a step only reads.
struct FaceTerms {
  KOKKOS_FORCEINLINE_FUNCTION static FaceTerms of(const OuterFace& face) {
    return {face.transport, face.level_before, face.level_after, face.depth};
  }

  float transport;
  float level_before;
  float level_after;
  float depth;
};

/// A GPU fetches a row's constants ahead. They include its two outer faces, since waiting for those
/// in every row would make the tiles along the sides the last to finish.
struct Row : RowMetric {
  FaceTerms west_face;
  FaceTerms east_face;
};

struct Edges {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Row row(const RowMetric& metric, int y) const {
    return {metric, FaceTerms::of(*face(west, y)), FaceTerms::of(*face(east, y))};
  }

  /// Returns the new level of an edge cell, given the level `inner` that its other faces leave.
  template <class Cell>
  KOKKOS_FORCEINLINE_FUNCTION float level(const Cell& cell, float old, float bed, float inner,
                                          float step) const {
    const Forcing& forcing = cell.of_sweep;
    const float step_by_area = step * cell.row.inverse_width * inverse_height;
    const float depth = larger(old - bed, 0.0F);
    const auto crossing = [&](const FaceTerms& terms, Side side, float series_level,
                              float step_by_length) {
      const float wave_depth = is_nested || bed < 0 ? smaller(terms.depth, depth) : 0;
      const float outside = multiply_add(forcing.progress, terms.level_after - terms.level_before,
                                         terms.level_before);
      return Crossing{smaller(terms.transport * step_by_area, depth / 2),
                      step_by_length * approximate::sqrt(static_cast<float>(gravity) * wave_depth),
                      outside + series_level, (forcing.held >> side & 1U) != 0};
    };
    const bool has_x = !(cell.has_west && cell.has_east);
    const bool has_y = !(cell.has_south && cell.has_north);
    const Side x_side = cell.has_west ? east : west;
    const Side y_side = cell.has_south ? north : south;
    // The columns count on past the seam of a grid that circles the globe.
    const int column = cell.x + (cell.x < 0 ? columns : 0) - (cell.x >= columns ? columns : 0);
    Crossing x;
    Crossing y;
    if (has_x) {
      const FaceTerms terms =
          cell.has_west ? FaceTerms(cell.row.east_face) : FaceTerms(cell.row.west_face);
      x = crossing(terms, x_side,
                   cell.has_west ? float{forcing.east_level} : float{forcing.west_level},
                   step * cell.row.inverse_width);
    }
    if (has_y) {
      y = crossing(FaceTerms::of(*face(y_side, column)), y_side,
                   cell.has_south ? float{forcing.north_level} : float{forcing.south_level},
                   step * inverse_height);
    }
    const float mean = (inner + old) / 2;
    const float loss =
        (x.loss(mean) + y.loss(mean)) * approximate::reciprocal(1 + (x.courant + y.courant) / 2);
    float level = larger(inner - loss, smaller(bed, inner));
    if (x.is_held || y.is_held) level = larger(x.is_held ? x.outside : y.outside, bed);
    if (cell.owned && level != inner) {
      const double total = cell.row.area * (double{inner} - level);
      // Nothing waits for an atomic sum, whereas a GPU would wait for a load.
      if (!has_y) {
        Kokkos::atomic_add(&face(x_side, cell.y)->outflow, total);
      } else {
        const double along_x = cell.row.area * x.loss((level + old) / 2);
        if (has_x) Kokkos::atomic_add(&face(x_side, cell.y)->outflow, along_x);
        Kokkos::atomic_add(&face(y_side, column)->outflow, total - along_x);
      }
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

    float given = 0;
    float courant = 0;
    float outside = 0;
    bool is_held = false;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION OuterFace* face(Side side, int place) const {
    return faces + static_cast<int>(first_face(side, {columns, rows}) + place);
  }
};

}  // namespace miniapp::easywave::coast

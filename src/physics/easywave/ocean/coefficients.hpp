#pragma once

// The fluxes are kept in units that make their update the same everywhere:
//
//     m −= (D + D_east)·(h_east − h)        n −= (D + D_north)·(h_north − h)
//
// So all that depends on latitude, spacing and time step is in these numbers for each row.

#include <miniapp/raster.hpp>

namespace miniapp::easywave {

enum class EdgeRule { flather, easywave };

struct alignas(16) Row {
  /// Of a cell, in units of Δy².
  [[nodiscard]] constexpr float area() const { return n_unit / m_unit; }

  /// The fall in height for a unit of flux out through an east or west, north, or south face.
  float east;
  float north;
  float south;
  /// A unit of m and of n, in m²/s. Times √(D/g), each is half a Courant number.
  float m_unit;
  float n_unit;
  /// Coriolis: a corner north of this row has the weight `turn` over the sum of its four depths.
  /// Times that weight, n loses `n_from_m` to each m in its row, and `n_from_next_m` in the next.
  float turn;
  float n_from_m;
  float n_from_next_m;
};

/// With `latitude_shift`, sines and cosines that belong to the nodes are taken half a cell north.
Row row_coefficients(const io::Lattice& lattice, Index y, double time_step, bool latitude_shift);

}  // namespace miniapp::easywave

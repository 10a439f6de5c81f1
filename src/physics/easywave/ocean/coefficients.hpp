#pragma once

// The kernel stores the volume fluxes M and N in scaled form,
//
//     M = m·gΔt / (2Δx cos φ)        N = n·gΔt / (2Δy)        Δx = RΔλ, Δy = RΔφ
//
// which makes their update free of coefficients:
//
//     m −= (D + D_east)·(h_east − h)        n −= (D + D_north)·(h_north − h)
//
// All that depends on latitude, spacing and time step is thus in a few coefficients for each row.

#include <miniapp/raster.hpp>

namespace miniapp::easywave {

/// The radiation conditions that an open boundary can follow.
enum class OpenBoundary { flather, easywave };

struct alignas(16) RowCoefficients {
  /// Returns the area of a cell, in units of Δy².
  [[nodiscard]] constexpr float area() const { return n_unit / m_unit; }

  /// One unit of outflow through an east or west, a north, or a south face lowers h by this much.
  float east;
  float north;
  float south;
  /// These convert m and n to m²/s. Multiplied by √(D/g), each is half a Courant number.
  float m_unit;
  float n_unit;
  /// The Coriolis weight of a corner north of this row is `coriolis` over the sum of its four
  /// depths. The other two factors convert m, in this row and in the next, to the scale of n.
  float coriolis;
  float n_from_m;
  float n_from_next_m;
};

/// With `latitude_shift`, sines and cosines that belong to the nodes are taken half a cell north.
RowCoefficients row_coefficients(const io::Lattice& lattice, Index y, double time_step,
                                 bool latitude_shift);

}  // namespace miniapp::easywave

#pragma once

// The discrete energy that the leapfrog scheme conserves exactly, at any stable step:
//
//     E = Σ area·[h² + M·M⁻/(gD) + N·N⁻/(gD)]
//
// M⁻ and N⁻ are the fluxes one step earlier, which follow from the present state by undoing their
// update. The unit of E is the energy of one cell of Δy × Δy raised by 1 m.

#include <limits>

#include <miniapp/mesh.hpp>

#include "easywave/ocean/coefficients.hpp"

namespace miniapp::easywave {

/// Gives the energy of a node and of its east and north faces. The nearest ghost cells of h and m
/// must be up to date.
template <bool Rotating>
struct EnergyDensity {
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int i, int j) const {
    const RowCoefficients& row = rows[j];
    const float east_force = h(i, j) - h(i + 1, j);
    float north_force = h(i, j) - h(i, j + 1);
    if constexpr (Rotating) {
      north_force -=
          corner(i, j) * (row.n_from_m * m(i, j) + row.n_from_next_m * m(i, j + 1)) +
          corner(i - 1, j) * (row.n_from_m * m(i - 1, j) + row.n_from_next_m * m(i - 1, j + 1));
    }
    const float eastward = kinetic(m(i, j), east_force, depth(i, j) + depth(i + 1, j));
    const float northward = kinetic(n(i, j), north_force, depth(i, j) + depth(i, j + 1));
    return row.area() * (h(i, j) * h(i, j) + row.east * eastward + row.north * northward);
  }

  /// A closed face has a depth of NaN, and no flux.
  KOKKOS_FORCEINLINE_FUNCTION static float kinetic(float flux, float force, float face) {
    return flux * (flux / larger(face, std::numeric_limits<float>::min()) - force);
  }

  Field<float> h;
  Field<float> m;
  Field<float> n;
  Field<float> depth;
  Field<float> corner;
  /// The coefficients are indexed by local row.
  const RowCoefficients* rows;
};

/// Uses a reproducible sum, so that the decision to stop a run does not depend on the rank count.
template <class Density>
double total_energy(const Density& density, Decomposition mesh) {
  mesh.options.reproducible = true;
  return sum_over_cells<1>(
      "easywave: energy", mesh, KOKKOS_LAMBDA(int i, int j) { return Terms<1>{density(i, j)}; })[0];
}

/// Finds the node with the greatest energy, or the last of several. An overflow counts as greatest.
template <class Density>
Box peak_of(const Density& density, const Decomposition& mesh) {
  constexpr float most = std::numeric_limits<float>::max();
  const double peak = max_over_cells(
      "easywave: greatest energy", mesh,
      KOKKOS_LAMBDA(int i, int j) { return smaller(math::fabs(density(i, j)), float{most}); });
  const Box owned = mesh.owned();
  const Index width = mesh.cells().x;
  const auto node = static_cast<Index>(max_over_cells(
      "easywave: its node", mesh, KOKKOS_LAMBDA(int i, int j) {
        const Index number = (owned.y0 + j) * width + owned.x0 + i;
        return math::fabs(density(i, j)) < peak ? 0.0 : static_cast<double>(number);
      }));
  return Box{0, 1, 0, 1}.shifted(node % width, node / width);
}

}  // namespace miniapp::easywave

#pragma once

// One iteration of Chronopoulos and Gear's single-reduction CG, written in z = M⁻¹r:
//
//     stage 0:  p′ = z + β p,  u′ = u + α p′
//     stage 1:  z′ = z − α M⁻¹A p′,  γ′ = ⟨M z′, z′⟩
//     stage 2:  δ = ⟨z′, A z′⟩
//     then:     β′ = γ′ / γ,  α′ = γ′ / (δ − β′ γ′ / α)
//
// Products with A are recomputed, not stored. Pass 0 has α = 0, and only finds the first sums.

#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/solve/operators/conduction.hpp"

namespace miniapp::solve {

struct Recurrence {
  /// Takes the sums of a pass, and finds the scalars for the next.
  KOKKOS_FUNCTION void advance(Index pass, double next_gamma, double delta) {
    last_alpha = alpha;
    beta = pass == 0 ? 0 : next_gamma / gamma;
    alpha = next_gamma / (delta - (pass == 0 ? 0 : beta * next_gamma / alpha));
    gamma = next_gamma;
    updates_u = pass % 2 == 1;
  }

  double alpha = 0;
  double last_alpha = 0;
  double beta = 0;
  double gamma = 0;
  /// Even passes add both the old and the new direction to u, and odd ones leave it alone. That
  /// halves the memory traffic for u.
  bool updates_u = false;
};

/// Sets u′ = u + α p, for the direction that is left over when a solve ends on an odd pass.
template <int D>
void add_multiple(const System<D>& system, double alpha, const Field<double, D>& p) {
  const Field<double, D> u = system.u;
  system.count_bytes_per_cell(24);
  for_each_cell(
      "solve: last direction", system.mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        u(i, j, k) = multiply_add(alpha, p(i, j, k), u(i, j, k));
      });
}

/// Turns r into z = r / diag(A), or back.
template <int D>
void scale_by_diagonal(const System<D>& system, bool divides) {
  const Conduction<D> a = system.matrix;
  const Field<double, D> r = system.r.current;
  system.count_bytes_per_cell(24);
  for_each_cell(
      "solve: diagonal", system.mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        const double diagonal = a.row(i, j, k).diagonal();
        r(i, j, k) = divides ? r(i, j, k) / diagonal : r(i, j, k) * diagonal;
      });
}

}  // namespace miniapp::solve

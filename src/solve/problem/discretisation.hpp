#pragma once

// Turns a problem into the equations of its cells, each divided by the cell's volume:
//
//     a_P u_P + Σ_Q k_PQ (u_P − u_Q) = f_P,    k_PQ = 2 / (Δ² (1 / k_P + 1 / k_Q))
//
// Beyond a boundary, u_Q is the given or ambient value, and 1 / k_Q is 0 for a value, 2 / (hΔ) for
// a Robin condition with the transfer coefficient h, and infinite for a flux.

#include "miniapp/detail/solve/multigrid/multigrid.hpp"
#include "miniapp/detail/solve/solver.hpp"

namespace miniapp::solve {

/// Throws an `InputError` that names the first fault. It is collective.
template <int D>
void check(const DecompositionOf<D>& mesh, const Problem<D>& problem, const Options& options);

/// Throws unless the field belongs to the mesh, and has such a halo.
template <int D>
void require_field(const char* role, const Field<double, D>& field, const DecompositionOf<D>& mesh,
                   int halo);

template <int D>
Geometry<D> geometry_of(const Problem<D>& problem);

/// Returns the matrix for a constant k.
template <int D>
UniformWeights<double, D> uniform_matrix(const DecompositionOf<D>& mesh, const Problem<D>& problem);

/// Returns the matrix for a field of k.
template <int D>
HarmonicWeights<double, D> harmonic_matrix(const DecompositionOf<D>& mesh,
                                           const Problem<D>& problem);

}  // namespace miniapp::solve

#pragma once

// What a pass of CG in 3-D works on, on a CPU or a GPU. The stages are those of recurrence.hpp.
// Stage 2 reads z′ on the low sides of a cell, so stage 1 covers one layer of ghost cells there.

#include "miniapp/detail/solve/cg/convergence_monitor.hpp"
#include "miniapp/detail/solve/cg/recurrence.hpp"

namespace miniapp::solve {

struct PassState {
  ConvergenceMonitor monitor;
  Recurrence cg{};
  Index passes = 0;
};

/// All fields have one layout, so one offset serves for all.
struct Pass {
  OperatorOf<double, 3> op;
  Domain<3> domain;
  int cells[3];
  int pitch;
  Index plane_pitch;
  const double* c;
  double* z;
  double* p;
  double* u;
  /// A GPU writes z′ and p′ to these. A CPU works in place.
  double* next_z;
  double* next_p;
  const PassState* state;
  /// Each set of partial sums has a term of γ′ and one of δ.
  double* partials;
};

/// Returns z′, and sets m to the cell's entry of M.
template <bool UsesDiagonal>
KOKKOS_FORCEINLINE_FUNCTION double next_z(const MatrixRowOf<double, 3>& row, double alpha,
                                          const Cross<double, 3>& p, double z, double& m) {
  m = UsesDiagonal ? row.diagonal() : 1.0;
  return multiply_add(-alpha, row.times(p) / m, z);
}

}  // namespace miniapp::solve

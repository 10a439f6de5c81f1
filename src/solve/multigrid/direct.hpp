#pragma once

#include "miniapp/detail/solve/multigrid/smoother.hpp"

namespace miniapp::solve {

/// Solves the coarsest level exactly, on the one rank that holds it: x = A⁻¹D y.
template <int D>
class DirectSolver {
public:
  /// Inverting a matrix of this size takes about a millisecond, and applying it one short kernel.
  static constexpr Index most_cells = 128;

  DirectSolver(const FaceWeights<float, D>& a, const DecompositionOf<D>& mesh);

  void solve(const Vector<D>& y, const Vector<D>& x) const;

private:
  Extent3 cells_;
  /// It holds A⁻¹D, column by column.
  Kokkos::View<double*, MemorySpace> inverse_;
};

}  // namespace miniapp::solve

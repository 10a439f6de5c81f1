#include "tealeaf/solvers/block_jacobi.hpp"

#include <miniapp/sweep.hpp>

namespace miniapp::tealeaf {
namespace {

/// Solves one tridiagonal block by the Thomas algorithm:
///
///     −k_south z_(j−1) + diag(A) z_j − k_north z_(j+1) = r_j
///
/// Rows beyond the boundary have r = 0 and no coupling, so they get z = 0.
struct SolveBlock {
  static constexpr int rows = BlockJacobi::rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int block) const {
    const int first = first_row + block * rows;
    double ratios[rows];
    double values[rows];
    double coupling = 0;
    double ratio = 0;
    double value = 0;
    sweep::unrolled<rows>([&]<int K>() {
      const MatrixRow row = a.row(i, first + K);
      const double inverse_pivot = 1 / (row.diagonal() - coupling * ratio);
      values[K] = value = (r(i, first + K) + coupling * value) * inverse_pivot;
      coupling = row.y_scale * row.faces.north;
      ratios[K] = ratio = coupling * inverse_pivot;
    });
    value = 0;
    sweep::unrolled<rows>([&]<int K>() {
      constexpr int k = rows - 1 - K;
      z(i, first + k) = value = values[k] + ratios[k] * value;
    });
  }

  Matrix a;
  Field<double> r;
  Field<double> z;
  int first_row;
};

}  // namespace

BlockJacobi::BlockJacobi(const System& system)
    : system_(system),
      z_(system.new_field("block solution")),
      exchange_(system.mesh, 1, halo::Corners::without) {}

const Field<double>& BlockJacobi::apply(const Field<double>& r) {
  exchange_({solve(r)});
  return z_;
}

const Field<double>& BlockJacobi::solve(const Field<double>& r) {
  const Box owned = system_.mesh.owned();
  const Index first = round_down<Index>(owned.y0, rows);
  for_each_cell("tealeaf: block solve",
                {0, owned.width(), 0, ceil_divide<Index>(owned.y1 - first, rows)},
                SolveBlock{system_.matrix, r, z_, static_cast<int>(first - owned.y0)});
  system_.count_bytes_per_cell(24);
  return z_;
}

}  // namespace miniapp::tealeaf

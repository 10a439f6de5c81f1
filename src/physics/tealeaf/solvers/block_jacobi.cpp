#include "tealeaf/solvers/block_jacobi.hpp"

#include <miniapp/sweep.hpp>

namespace miniapp::tealeaf {
namespace {

/// Solves one tridiagonal block by the Thomas algorithm:
///
///     −k_south z_(j−1) + diag(A) z_j − k_north z_(j+1) = r_j
///
/// Rows beyond the boundary have r = 0 and no coupling, so they get z = 0.
template <int D>
struct SolveBlock {
  static constexpr int rows = BlockJacobi<D>::rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int block, int k) const {
    const int first = first_row + block * rows;
    double ratios[rows];
    double values[rows];
    double coupling = 0;
    double ratio = 0;
    double value = 0;
    sweep::unrolled<rows>([&]<int K>() {
      const MatrixRowOf<double, D> row = a.row(i, first + K, k);
      const double inverse_pivot = 1 / (row.diagonal() - coupling * ratio);
      values[K] = value = (r(i, first + K, k) + coupling * value) * inverse_pivot;
      coupling = row.y_scale * row.faces.north;
      ratios[K] = ratio = coupling * inverse_pivot;
    });
    value = 0;
    sweep::unrolled<rows>([&]<int K>() {
      constexpr int back = rows - 1 - K;
      z(i, first + back, k) = value = values[back] + ratios[back] * value;
    });
  }

  Conduction<D> a;
  Field<double, D> r;
  Field<double, D> z;
  int first_row;
};

}  // namespace

template <int D>
BlockJacobi<D>::BlockJacobi(const System<D>& system)
    : system_(system),
      z_(system.new_field("block solution")),
      exchange_(system.mesh, 1, halo::Corners::without) {}

template <int D>
const Field<double, D>& BlockJacobi<D>::apply(const Field<double, D>& r) {
  exchange_({solve(r)});
  return z_;
}

template <int D>
const Field<double, D>& BlockJacobi<D>::solve(const Field<double, D>& r) {
  const BoxOf<D> owned = system_.mesh.owned();
  const Index first = round_down<Index>(owned.y0, rows);
  for_each_cell("tealeaf: block solve",
                system_.mesh.local().with(1, 0, ceil_divide<Index>(owned.y1 - first, rows)),
                SolveBlock<D>{system_.matrix, r, z_, static_cast<int>(first - owned.y0)});
  system_.count_bytes_per_cell(24);
  return z_;
}

template class BlockJacobi<2>;
template class BlockJacobi<3>;

}  // namespace miniapp::tealeaf

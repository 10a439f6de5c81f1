#include "miniapp/detail/solve/multigrid/direct.hpp"

#include <vector>

#include "miniapp/detail/solve/multigrid/dense_inverse.hpp"

namespace miniapp::solve {
namespace {

/// Returns the rows on the host, in the order of memory.
template <int D>
std::vector<FaceRow<float, D>> rows_of(const FaceWeights<float, D>& a, const BoxOf<D>& cells) {
  const Kokkos::View<FaceRow<float, D>*, MemorySpace> rows("coarsest rows", cells.cells());
  for_each_cell(
      "solve: coarsest rows", cells, KOKKOS_LAMBDA(int i, int j, int k) {
        rows((k * cells.y1 + j) * cells.x1 + i) = a.row(i, j, k);
      });
  device::fence();
  return to_host(rows);
}

/// A face on a boundary has no weight, so every axis can be taken as periodic.
template <int D>
Network network_of(const std::vector<FaceRow<float, D>>& rows, const Extent3& cells) {
  Network network{{}, {rows.size(), std::vector<double>(rows.size())}};
  for (Index cell = 0; cell < cells.count(); ++cell) {
    network.masses.push_back(rows[cell].mass);
    Index stride = 1;
    for (int axis = 0; axis < D; stride *= cells[axis++]) {
      const Index place = cell / stride % cells[axis];
      const Index next = cell + ((place + 1) % cells[axis] - place) * stride;
      network.weights[cell][next] += rows[cell].k[2 * axis + 1];
      network.weights[next][cell] += rows[cell].k[2 * axis + 1];
    }
  }
  return network;
}

template <int D>
struct ApplyInverse {
  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto cell = static_cast<int>(number);
    const double* entry = inverse + cell;
    double sum = 0;
    for (int k = 0; k < depth; ++k) {
      for (int j = 0; j < height; ++j) {
        MINIAPP_UNROLL_BY_4
        for (int i = 0; i < width; ++i, entry += width * height * depth) sum += *entry * y(i, j, k);
      }
    }
    x(cell % width, cell / width % height, cell / width / height) = static_cast<float>(sum);
  }

  const double* inverse;
  Vector<D> y;
  Vector<D> x;
  int width;
  int height;
  int depth;
};

}  // namespace

template <int D>
DirectSolver<D>::DirectSolver(const FaceWeights<float, D>& a, const DecompositionOf<D>& mesh)
    : cells_(to_3d(mesh.local().extent())) {
  if (cells_.count() == 0) return;
  const std::vector<FaceRow<float, D>> rows = rows_of(a, mesh.local());
  const std::vector<std::vector<double>> inverse = dense_inverse(network_of(rows, cells_));
  std::vector<double> entries;
  for (std::size_t column = 0; column < rows.size(); ++column) {
    for (const double entry : inverse[column]) entries.push_back(entry * rows[column].diagonal());
  }
  inverse_ = to_device("coarsest inverse", entries);
}

template <int D>
void DirectSolver<D>::solve(const Vector<D>& y, const Vector<D>& x) const {
  for_each_index("solve: coarsest level", cells_.count(),
                 ApplyInverse<D>{inverse_.data(), y, x, static_cast<int>(cells_.x),
                                 static_cast<int>(cells_.y), static_cast<int>(cells_.z)});
}

template class DirectSolver<2>;
template class DirectSolver<3>;

}  // namespace miniapp::solve

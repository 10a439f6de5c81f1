#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/solve/operators/stencil.hpp"
#include "miniapp/detail/solve/solver.hpp"

namespace miniapp::solve {

/// Gives the flow through a cell's face on a boundary, divided by the cell's volume: the given flux
/// over Δ, or k_PQ (u_Q − u_P). Its indices count within the layer of cells along that boundary.
template <int D, class Matrix>
struct Inflow {
  KOKKOS_FUNCTION Terms<1> operator()(int x, int y, int z) const {
    const double given = data((z * cells.height() + y) * cells.width() + x);
    if (is_flux) return {given / spacing};
    const auto [i, j, k] = cell(x, y, z);
    const double weight = a.row(i, j, k).k[side];
    const double inside = u(i, j, k);
    return {weight * (given - inside)};
  }
  [[nodiscard]] KOKKOS_FUNCTION std::array<int, 3> cell(int x, int y, int z) const {
    return {static_cast<int>(cells.x0) + x, static_cast<int>(cells.y0) + y,
            static_cast<int>(cells.z0) + z};
  }

  Matrix a;
  Field<double, D> u;
  Kokkos::View<double*, MemorySpace> data;
  Box3 cells;
  int side;
  bool is_flux;
  double spacing;
};

/// The cells along one boundary, with the condition's data at the centres of their faces.
template <int D>
class BoundaryLayer {
public:
  BoundaryLayer(const DecompositionOf<D>& mesh, const Problem<D>& problem, int side)
      : side_(side),
        is_flux_(problem.boundaries[side / 2][side % 2].kind == Boundary::Kind::flux),
        spacing_(problem.spacing),
        origin_(problem.origin),
        layer_(mesh) {
    const int axis = side / 2;
    const Index place = side % 2 == 0 ? 0 : mesh.cells()[axis] - 1;
    std::array<std::vector<Index>, D> cuts;
    for (int other = 0; other < D; ++other) cuts[other] = mesh.partition.cuts(other);
    for (Index& cut : cuts[axis]) cut = std::clamp<Index>(cut - place, 0, 1);
    layer_.partition = PartitionOf<D>::from_cuts(cuts);
    const BoxOf<D> owned = mesh.owned();
    cells_ = to_3d(owned.with(axis, place, place + 1).clipped_to(owned).relative_to(owned));
    if (side % 2 == 1) origin_[axis] += spacing_[axis] * static_cast<double>(place + 1);
    set_data(problem.boundaries[axis][side % 2].data);
  }

  [[nodiscard]] int side() const { return side_; }

  void set_data(const Profile& profile) {
    const Box3 faces = to_3d(layer_.owned());
    const auto at = [&](int axis, Index face) {
      if (axis >= D) return 0.0;
      return origin_[axis] +
             (axis == side_ / 2 ? 0 : spacing_[axis] * (static_cast<double>(face) + 0.5));
    };
    std::vector<double> values;
    values.reserve(faces.cells());
    layer_.comm.share_failure([&] {
      for_each_row(faces, [&](Index y, Index z) {
        for (Index x = faces.x0; x < faces.x1; ++x) {
          values.push_back(profile(at(0, x), at(1, y), at(2, z)));
        }
      });
      if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return;
      throw InputError({},
                       fmt::format("the solver's data on the {} boundary along {} are not finite",
                                   side_ % 2 == 0 ? "low" : "high", "xyz"[side_ / 2]));
    });
    data_ = to_device("boundary data", values);
  }

  template <class Matrix>
  void add_inflow(const Matrix& a, const Field<double, D>& u, const Field<double, D>& r) const {
    const Inflow<D, Matrix> flow = inflow(a, u);
    for_each_cell(
        "solve: boundary", layer_.local(), KOKKOS_LAMBDA(int x, int y, int z) {
          const std::array<int, 3> cell = flow.cell(x, y, z);
          r(cell[0], cell[1], cell[2]) += flow(x, y, z)[0];
        });
  }

  template <class Matrix>
  [[nodiscard]] double total_inflow(const Matrix& a, const Field<double, D>& u) const {
    double total = sum_over_cells<1>("solve: boundary flow", layer_, inflow(a, u))[0];
    for (const double side : spacing_) total *= side;
    return total;
  }

private:
  template <class Matrix>
  [[nodiscard]] Inflow<D, Matrix> inflow(const Matrix& a, const Field<double, D>& u) const {
    return {a, u, data_, cells_, side_, is_flux_, spacing_[side_ / 2]};
  }

  int side_;
  bool is_flux_;
  std::array<double, D> spacing_;
  /// The low corner of the boundary.
  std::array<double, D> origin_;
  /// The layer as a mesh of its own, one cell thick.
  DecompositionOf<D> layer_;
  /// This rank's part of it, in the local indices of the whole mesh.
  Box3 cells_;
  Kokkos::View<double*, MemorySpace> data_;
};

}  // namespace miniapp::solve

#pragma once

// Makes a level's matrix from that of the finer level. Masses add up, and a face's weight is
//
//     k_coarse = (Σ k_fine over the face) · (distance of fine centres) / (that of coarse centres)
//
// The sum alone would be the Galerkin operator, which is twice too stiff for smooth errors.

#include <array>
#include <vector>

#include "miniapp/detail/solve/multigrid/level.hpp"

namespace miniapp::solve {

/// A coarse matrix with its boundary faces kept apart, since they coarsen unlike masses.
template <int D>
struct CoarseMatrix {
  explicit CoarseMatrix(const DecompositionOf<D>& mesh)
      : mass("mass", mesh, level_halo), domain(mesh) {
    weights.mass = {"mass and boundary weights", mesh, level_halo};
    for (int axis = 0; axis < D; ++axis) {
      weights.faces[axis] = {"face weights", mesh, level_halo};
      boundary[axis] = {"boundary weights", mesh, level_halo};
    }
  }

  [[nodiscard]] std::vector<Field<float, D>> fields() const {
    std::vector<Field<float, D>> all{mass, weights.mass};
    all.insert(all.end(), weights.faces.begin(), weights.faces.end());
    all.insert(all.end(), boundary.begin(), boundary.end());
    return all;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceRow<float, D> row(int i, int j, int k) const {
    const Sides<bool, D> open = domain.open(i, j, k);
    const FaceRow<float, D> inner = weights.row(i, j, k);
    return {mass(i, j, k), on_sides<float, D>([&](int side) {
              if (open[side]) return inner.k[side];
              return boundary[side / 2](i, j, k) * (open[side ^ 1] ? 1.0F : 0.5F);
            })};
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_row(int i, int j, int k,
                                           const FaceRow<float, D>& row) const {
    const Sides<bool, D> open = domain.open(i, j, k);
    float total = mass(i, j, k) = row.mass;
    MINIAPP_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      const int high = 2 * axis + 1;
      weights.faces[axis](i, j, k) = open[high] ? row.k[high] : 0;
      total += boundary[axis](i, j, k) =
          (open[high - 1] ? 0 : row.k[high - 1]) + (open[high] ? 0 : row.k[high]);
    }
    weights.mass(i, j, k) = total;
  }

  /// The cycle uses these alone.
  FaceWeights<float, D> weights;
  Field<float, D> mass;
  std::array<Field<float, D>, D> boundary;
  Domain<D> domain;
};

template <int D, class Matrix>
struct Coarsen {
  KOKKOS_FUNCTION void operator()(int i, int j, int k) const {
    const int parent[3]{i, j, k};
    float mass = 0;
    float sums[2 * D]{};
    map.for_each_child(i, j, k, [&](int x, int y, int z) {
      const int child[3]{x, y, z};
      const FaceRow<float, D> row = fine.row(x, y, z);
      mass += row.mass;
      MINIAPP_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        if (child[axis] == map.first_child(axis, parent[axis])) sums[2 * axis] += row.k[2 * axis];
        if (child[axis] == map.last_child(axis, parent[axis])) {
          sums[2 * axis + 1] += row.k[2 * axis + 1];
        }
      }
    });
    const FaceRow<float, D> row{
        mass, on_sides<float, D>([&](int side) { return weight(side, parent, sums[side]); })};
    coarse.set_row(i, j, k, row);
    inverse_diagonal(i, j, k) = inverse_or_zero(row.diagonal());
  }

  KOKKOS_FORCEINLINE_FUNCTION float weight(int side, const int* parent, float sum) const {
    const int axis = side / 2;
    const bool wraps = periodic[axis];
    if (wraps && to[axis].cells == 1) return 0;
    const Index face = owned.low(axis) + parent[axis] + side % 2;
    const Index fine_face = std::min(face << map.shift[axis], from[axis].cells);
    const float ratio = static_cast<float>(from[axis].gap(fine_face, wraps)) /
                        static_cast<float>(to[axis].gap(face, wraps));
    if (wraps || (face > 0 && face < to[axis].cells)) return ratio * sum;
    // The film of a Robin condition keeps its resistance, and only the half cell's grows.
    float area = 1;
    MINIAPP_UNROLL
    for (int other = 0; other < D; ++other) {
      if (other != axis)
        area *= static_cast<float>(to[other].width_of(owned.low(other) + parent[other]));
    }
    const float share_of_film = smaller(sum * films[side] / area, 1.0F);
    return sum / (share_of_film + (1 - share_of_film) / ratio);
  }

  Matrix fine;
  CoarseMatrix<D> coarse;
  Field<float, D> inverse_diagonal;
  Transfer map;
  LevelShape<D> from;
  LevelShape<D> to;
  BoxOf<D> owned;
  PeriodicityOf<D> periodic;
  /// Each is the resistance of the film on one face of the mesh, or 0.
  Sides<float, D> films;
};

}  // namespace miniapp::solve

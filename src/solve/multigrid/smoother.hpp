#pragma once

// The kernels of a V-cycle, for any form of the matrix. A level holds its right-hand side b as
// y = D⁻¹b. The first sweep from zero is then x = ω y, which the second takes in at no cost.

#include "miniapp/detail/solve/multigrid/transfer.hpp"
#include "miniapp/detail/solve/operators/march.hpp"
#include "miniapp/detail/solve/operators/weights.hpp"

namespace miniapp::solve {

/// A level's x, or its right-hand side, on this rank.
template <int D>
using Vector = Field<float, D>;

/// Gives x = factor · values.
template <int D>
struct Scaled {
  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    return factor * value_at(values, i, j, k);
  }

  Vector<D> values;
  float factor;
};

/// x′ = x + P x_coarse
template <int D>
struct Correct {
  using Value = float;
  static constexpr GpuShape gpu_shape{4, 1, 4};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    return value_at(x, i, j, k) +
           value_at(coarse, map.parent(0, i), map.parent(1, j), map.parent(2, k));
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(x);
  }

  Vector<D> x;
  Vector<D> coarse;
  Transfer map;
};

/// Weighted Jacobi: x′ = x + ω (y − D⁻¹A x). A cell without an equation gets zero.
template <int D, class Matrix>
struct Relax {
  using Value = float;
  static constexpr GpuShape gpu_shape{4, 2, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    const FaceRow<float, D> row = a.row(i, j, k);
    const Cross<float, D> v = cross_at<float, D>(x, i, j, k);
    const float inverse = inverse_or_zero(row.diagonal());
    const float next = multiply_add(
        weight, multiply_add(inverse, row.residual(0, v), value_at(y, i, j, k)), v.centre);
    return choose(inverse > 0, next);
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(next_x);
  }

  Matrix a;
  Scaled<D> x;
  Vector<D> y;
  float weight;
  Vector<D> next_x;
};

/// r = D y − A x
template <int D, class Matrix>
struct Residual {
  using Value = float;
  static constexpr GpuShape gpu_shape{4, 2, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    const FaceRow<float, D> row = a.row(i, j, k);
    return row.residual(row.diagonal() * value_at(y, i, j, k), cross_at<float, D>(x, i, j, k));
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(r);
  }

  Matrix a;
  Vector<D> x;
  Vector<D> y;
  Vector<D> r;
};

/// Where a level's residual goes.
template <int D>
struct Restriction {
  Transfer map;
  Vector<D> inverse_diagonal;
  Vector<D> y;
};

/// Returns twice an index.
constexpr int doubled(int i) { return 2 * i; }
template <int Width>
constexpr Lane<2 * Width> doubled(Lane<Width> i) {
  return {2 * i.first, 2 * i.offset};
}

/// y_coarse = D_coarse⁻¹ Σ r over the children, for a level that is coarsened along all axes, and
/// whose rows start with a first child. Children beyond the mesh are read, but not counted.
template <int D, class Values>
struct RestrictAligned {
  using Value = float;
  static constexpr GpuShape gpu_shape{1, 1, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    const Transfer& map = to.map;
    const auto x = doubled(i);
    const auto in_row = [&](int y, int z) {
      const float second = value_at(r, x + 1, y, z);
      return value_at(r, x, y, z) + (x + 1 < map.end[0] ? second : 0);
    };
    const auto in_plane = [&](int z) {
      const int y = map.first[1] + 2 * j;
      const float second = in_row(y + 1, z);
      return in_row(y, z) + (y + 1 < map.end[1] ? second : 0);
    };
    const int z = map.first[2] + 2 * k;
    const float second = D == 3 ? in_plane(z + 1) : 0;
    return value_at(to.inverse_diagonal, i, j, k) *
           (in_plane(z) + (z + 1 < map.end[2] ? second : 0));
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(to.y);
  }

  Values r;
  Restriction<D> to;
};

/// The same sums in the same order, for any level.
template <int D>
struct Restrict {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const auto over_children = [&](int axis, int parent, const auto& value) {
      const int first = to.map.first_child(axis, parent);
      const int last = to.map.last_child(axis, parent);
      const float second = value(last);
      return value(first) + (last > first ? second : 0);
    };
    const auto in_plane = [&](int z) {
      return over_children(
          1, j, [&](int y) { return over_children(0, i, [&](int x) { return r(x, y, z); }); });
    };
    to.y(i, j, k) = to.inverse_diagonal(i, j, k) * over_children(2, k, in_plane);
  }

  Vector<D> r;
  Restriction<D> to;
};

/// Launches the kernels, and hides the form of the matrix. The caller fills the ghost cells.
template <int D>
class Smoother {
public:
  Smoother() = default;
  Smoother(const Smoother&) = delete;
  Smoother& operator=(const Smoother&) = delete;
  virtual ~Smoother() = default;

  virtual void relax(const Scaled<D>& x, const Vector<D>& y, float weight,
                     const Vector<D>& next_x) const = 0;
  virtual void restrict_residual(const Vector<D>& x, const Vector<D>& y, const Vector<D>& scratch,
                                 const Restriction<D>& to) const = 0;
};

template <int D, class Matrix>
class SmootherOf : public Smoother<D> {
public:
  SmootherOf(const Matrix& a, const DecompositionOf<D>& mesh) : a_(a), cells_(mesh.local()) {}

  void relax(const Scaled<D>& x, const Vector<D>& y, float weight,
             const Vector<D>& next_x) const override {
    count_floats(x.values.origin() == y.origin() ? 2 : 3);
    march(is_coarse ? "solve: coarse smooth" : "solve: smooth", cells_,
          Relax<D, Matrix>{a_, x, y, weight, next_x});
  }

  void restrict_residual(const Vector<D>& x, const Vector<D>& y, const Vector<D>& scratch,
                         const Restriction<D>& to) const override {
    if (cells_.empty()) return;
    count_floats(2);
    const BoxOf<D> parents = to.y.owned().relative_to(to.y.owned());
    const Residual<D, Matrix> residual{a_, x, y, scratch};
    const bool is_aligned = to.map.shift == std::array{1, 1, D - 2} && to.map.first[0] == 0;
    // A GPU saves a pass over memory here. A CPU would not vectorise the fused loop well.
    if constexpr (on_gpu) {
      if (is_aligned) {
        return march(
            is_coarse ? "solve: coarse residual and restrict" : "solve: residual and restrict",
            parents, RestrictAligned<D, Residual<D, Matrix>>{residual, to});
      }
    }
    march("solve: residual", to.map.children(parents), residual);
    if constexpr (!on_gpu) {
      if (is_aligned)
        return march("solve: restrict", parents, RestrictAligned<D, Vector<D>>{scratch, to});
    }
    for_each_cell("solve: restrict", parents, Restrict<D>{scratch, to});
  }

private:
  /// Each face takes a difference, a multiply-add and a term of the diagonal.
  static constexpr double flops_per_cell = 8 * D + 7;
  static constexpr bool is_coarse = std::is_same_v<Matrix, FaceWeights<float, D>>;

  void count_floats(int vectors) const {
    traffic().memory_bytes +=
        static_cast<double>(cells_.cells() * (vectors + arrays_of<Matrix>)) * sizeof(float);
    traffic().flops += static_cast<double>(cells_.cells()) * flops_per_cell;
  }

  Matrix a_;
  BoxOf<D> cells_;
};

}  // namespace miniapp::solve

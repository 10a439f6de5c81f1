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
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int i, int j, int k) const {
    return factor * values(i, j, k);
  }

  Vector<D> values;
  float factor;
};

/// Gives x + P x_coarse.
template <int D>
struct Corrected {
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int i, int j, int k) const {
    return x(i, j, k) + coarse(map.parent(0, i), map.parent(1, j), map.parent(2, k));
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int i, int j, int k, float value) const {
    x(i, j, k) = value;
  }

  Vector<D> x;
  Vector<D> coarse;
  Transfer map;
};

/// Weighted Jacobi: x′ = x + ω (y − D⁻¹A x). A cell without an equation gets zero.
template <int D, class Matrix, class Values>
struct Relax {
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int i, int j, int k) const {
    const FaceRow<float, D> row = a.row(i, j, k);
    const Cross<float, D> v = cross_at<float, D>(x, i, j, k);
    const float inverse = inverse_or_zero(row.diagonal());
    const float next =
        multiply_add(weight, multiply_add(inverse, row.residual(0, v), y(i, j, k)), v.centre);
    return inverse > 0 ? next : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int i, int j, int k, float value) const {
    next_x(i, j, k) = value;
  }

  Matrix a;
  Values x;
  Vector<D> y;
  float weight;
  Vector<D> next_x;
};

/// r = D y − A x
template <int D, class Matrix>
struct Residual {
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int i, int j, int k) const {
    const FaceRow<float, D> row = a.row(i, j, k);
    return row.residual(row.diagonal() * y(i, j, k), cross_at<float, D>(x, i, j, k));
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int i, int j, int k, float value) const {
    r(i, j, k) = value;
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

/// y_coarse = D_coarse⁻¹ Σ r over the children. The shifts are those of the transfer. Children
/// beyond the mesh are read, so that the loops have a fixed length, but not counted.
template <int D, class Values, int XShift, int YShift, int ZShift>
struct Restrict {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Transfer& map = to.map;
    const auto in_row = [&](int y, int z) {
      const int x = map.first[0] + (i << XShift);
      const float second = XShift == 1 ? r(x + 1, y, z) : 0;
      return r(x, y, z) + (x + 1 < map.end[0] ? second : 0);
    };
    const auto in_plane = [&](int z) {
      const int y = map.first[1] + (j << YShift);
      const float second = YShift == 1 ? in_row(y + 1, z) : 0;
      return in_row(y, z) + (y + 1 < map.end[1] ? second : 0);
    };
    const int z = map.first[2] + (k << ZShift);
    const float second = ZShift == 1 ? in_plane(z + 1) : 0;
    to.y(i, j, k) =
        to.inverse_diagonal(i, j, k) * (in_plane(z) + (z + 1 < map.end[2] ? second : 0));
  }

  Values r;
  Restriction<D> to;
};

/// Restricts a stored residual, with the kernel for the transfer's shifts.
template <int D, int Shifts = (1 << D) - 1>
void restrict_stored(const Vector<D>& r, const Restriction<D>& to) {
  const std::array<int, 3>& shift = to.map.shift;
  if (shift[0] + 2 * shift[1] + 4 * shift[2] == Shifts) {
    for_each_cell("solve: restrict", to.y.owned().relative_to(to.y.owned()),
                  Restrict<D, Vector<D>, Shifts % 2, Shifts / 2 % 2, Shifts / 4>{r, to});
  } else if constexpr (Shifts > 0) {
    restrict_stored<D, Shifts - 1>(r, to);
  }
}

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
  /// It may add the correction to x as well.
  virtual void relax(const Corrected<D>& x, const Vector<D>& y, float weight,
                     const Vector<D>& next_x) const = 0;
  virtual void restrict_residual(const Vector<D>& x, const Vector<D>& y, const Vector<D>& scratch,
                                 const Restriction<D>& to) const = 0;
};

/// A GPU saves a pass over memory by fusing the transfers into the stencils. A CPU would not
/// vectorise such loops well.
template <int D, class Matrix>
class SmootherOf : public Smoother<D> {
public:
  SmootherOf(const Matrix& a, const DecompositionOf<D>& mesh) : a_(a), cells_(mesh.local()) {
    if (cells_.empty()) return;
    with_ghosts_ = cells_.grown(1);
    const Domain<D> domain(mesh);
    for (int axis = 0; axis < D; ++axis) {
      with_ghosts_.low(axis) = std::max<Index>(with_ghosts_.low(axis), domain.low[axis]);
      with_ghosts_.high(axis) = std::min<Index>(with_ghosts_.high(axis), domain.high[axis]);
    }
  }

  void relax(const Scaled<D>& x, const Vector<D>& y, float weight,
             const Vector<D>& next_x) const override {
    count_floats(x.values.origin() == y.origin() ? 2 : 3);
    march(is_coarse ? "solve: coarse smooth" : "solve: smooth", cells_,
          Relax<D, Matrix, Scaled<D>>{a_, x, y, weight, next_x});
  }

  void relax(const Corrected<D>& x, const Vector<D>& y, float weight,
             const Vector<D>& next_x) const override {
    if constexpr (on_gpu) {
      static const int fuses = tuning("SOLVE_FUSE", 3);
      if (fuses & 1) {
        count_floats(3);
        return march(is_coarse ? "solve: coarse correct and smooth" : "solve: correct and smooth",
                     cells_, Relax<D, Matrix, Corrected<D>>{a_, x, y, weight, next_x});
      }
    }
    march("solve: correct", with_ghosts_, x);
    relax(Scaled<D>{x.x, 1}, y, weight, next_x);
  }

  void restrict_residual(const Vector<D>& x, const Vector<D>& y, const Vector<D>& scratch,
                         const Restriction<D>& to) const override {
    if (cells_.empty()) return;
    count_floats(2);
    const BoxOf<D> parents = to.y.owned().relative_to(to.y.owned());
    const Residual<D, Matrix> residual{a_, x, y, scratch};
    if constexpr (on_gpu) {
      static const int fuses = tuning("SOLVE_FUSE", 3);
      if ((fuses & 2) && to.map.shift == std::array{1, 1, D - 2}) {
        return for_each_cell(
            is_coarse ? "solve: coarse residual and restrict" : "solve: residual and restrict",
            parents, Restrict<D, Residual<D, Matrix>, 1, 1, D - 2>{residual, to});
      }
    }
    march("solve: residual", to.map.children(parents), residual);
    restrict_stored(scratch, to);
  }

private:
  static constexpr bool is_coarse = std::is_same_v<Matrix, FaceWeights<float, D>>;

  void count_floats(int vectors) const {
    traffic().memory_bytes +=
        static_cast<double>(cells_.cells() * (vectors + arrays_of<Matrix>)) * sizeof(float);
  }

  Matrix a_;
  BoxOf<D> cells_;
  BoxOf<D> with_ghosts_;
};

}  // namespace miniapp::solve

#pragma once

#include "miniapp/detail/solve/cg/flexible_cg.hpp"
#include "miniapp/detail/solve/operators/march.hpp"

namespace miniapp::solve {

/// Sets z = D⁻¹r, or z = r for plain CG.
template <int D, class Matrix>
class DiagonalPreconditioner : public Preconditioner<double, D> {
public:
  DiagonalPreconditioner(const DecompositionOf<D>& mesh, const Matrix& a, bool divides)
      : mesh_(mesh),
        kernel_{a, divides, {}, {"preconditioned residual", mesh, 1}},
        exchange_(mesh, 1, halo::Corners::without) {}

  [[nodiscard]] int ghost_depth() const override { return 0; }

  const Field<double, D>& apply(const Field<double, D>& r) override {
    kernel_.r = r;
    count_bytes_per_cell(mesh_, 16);
    march("solve: diagonal", mesh_.local(), kernel_);
    exchange_({kernel_.z});
    return kernel_.z;
  }

  struct Kernel {
    KOKKOS_FORCEINLINE_FUNCTION double operator()(int i, int j, int k) const {
      const double diagonal = divides ? a.row(i, j, k).diagonal() : 1;
      return r(i, j, k) / (diagonal > 0 ? diagonal : 1);
    }
    KOKKOS_FORCEINLINE_FUNCTION void store(int i, int j, int k, double value) const {
      z(i, j, k) = value;
    }

    Matrix a;
    bool divides;
    Field<double, D> r;
    Field<double, D> z;
  };

private:
  DecompositionOf<D> mesh_;
  Kernel kernel_;
  halo::Exchange<double, D> exchange_;
};

}  // namespace miniapp::solve

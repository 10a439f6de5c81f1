#pragma once

#include "miniapp/detail/solve/cg/flexible_cg.hpp"

namespace miniapp::solve {

/// Hands back what CG gives it: D⁻¹r if the diagonal has a unit, and r if that is 0.
template <int D>
class DiagonalPreconditioner : public Preconditioner<float, D> {
public:
  DiagonalPreconditioner(const DecompositionOf<D>& mesh, double unit)
      : mesh_(mesh), unit_(unit), z_("preconditioned residual", mesh, 1) {}

  [[nodiscard]] int ghost_depth() const override { return 1; }
  [[nodiscard]] double unit_of_diagonal() const override { return unit_; }

  /// CG's next step overwrites its input while it reads z, so z is a copy.
  const Field<float, D>& apply(const Field<float, D>& input) override {
    count_bytes_per_cell(mesh_, 2 * sizeof(float));
    z_.copy_from(input);
    return z_;
  }

private:
  DecompositionOf<D> mesh_;
  double unit_;
  Field<float, D> z_;
};

}  // namespace miniapp::solve

#include "miniapp/detail/solve/cg/flexible_cg_of.hpp"

namespace miniapp::solve {

template <int D>
std::unique_ptr<Iteration> make_flexible_cg(System<D>& system,
                                            PreconditionerPointer<double, D> preconditioner) {
  return std::make_unique<flexible::Cg<double, D, Conduction<D>, ErrorMeasure::preconditioned>>(
      system.mesh, system.matrix, system.u, system.r.current, std::move(preconditioner));
}

template <int D>
std::unique_ptr<Iteration> make_flexible_cg(System<D>& system,
                                            PreconditionerPointer<float, D> preconditioner,
                                            ErrorMeasure measure) {
  // A preconditioner that takes D⁻¹r means the true diagonal.
  Conduction<D> matrix = system.matrix;
  matrix.op.mirror = 0;
  if (measure == ErrorMeasure::residual) {
    return std::make_unique<flexible::Cg<float, D, Conduction<D>, ErrorMeasure::residual>>(
        system.mesh, matrix, system.u, system.r.current, std::move(preconditioner));
  }
  return std::make_unique<flexible::Cg<float, D, Conduction<D>, ErrorMeasure::preconditioned>>(
      system.mesh, matrix, system.u, system.r.current, std::move(preconditioner));
}

template std::unique_ptr<Iteration> make_flexible_cg(System<2>&, PreconditionerPointer<double, 2>);
template std::unique_ptr<Iteration> make_flexible_cg(System<3>&, PreconditionerPointer<double, 3>);
template std::unique_ptr<Iteration> make_flexible_cg(System<2>&, PreconditionerPointer<float, 2>,
                                                     ErrorMeasure);
template std::unique_ptr<Iteration> make_flexible_cg(System<3>&, PreconditionerPointer<float, 3>,
                                                     ErrorMeasure);

}  // namespace miniapp::solve

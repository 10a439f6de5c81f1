#include "tealeaf/solvers/polynomial.hpp"

#include <miniapp/sweep.hpp>

#include "tealeaf/solvers/block_jacobi.hpp"
#include "tealeaf/solvers/chebyshev_sweep.hpp"

namespace miniapp::tealeaf {
namespace {

template <bool UsesDiagonal, int D>
class SweptPolynomial : public Polynomial<D> {
public:
  using Kernel = ChebyshevSweep<double, UsesDiagonal, D>;
  using Sweep = sweep::Sweep<Kernel>;

  SweptPolynomial(const System<D>& system, int depth)
      : system_(system),
        before_("older iterate", system.mesh, system.halo),
        ghost_depth_(Sweep::halo(depth)),
        sweep_("tealeaf: chebyshev", system.mesh, depth) {}

  void fit(const Spectrum& spectrum, Index count) override {
    steps_ = chebyshev_steps(spectrum, count);
  }

  [[nodiscard]] int ghost_depth() const override { return ghost_depth_; }

  int advance(DoubleBuffer<double, D>& v, const Field<double, D>& f, Index first,
              Index count) override {
    Kernel steps = kernel();
    sweep_.advance(steps, {v, before_, system_.matrix.conductivity, f}, count, first);
    return sweep_.filled_ghosts();
  }

  void skip_while(const bool* halted) override { sweep_.skip_while(halted); }

  void take_back(DoubleBuffer<double, D>& v, const Field<double, D>& f, Index count) override {
    sweep_.take_back(kernel(), {v, before_, system_.matrix.conductivity, f}, count);
  }

private:
  [[nodiscard]] Kernel kernel() const {
    return {system_.matrix.op, steps_.data(), std::ssize(steps_) - 1};
  }

  const System<D>& system_;
  DoubleBuffer<double, D> before_;
  std::vector<ChebyshevStep> steps_;
  int ghost_depth_;
  Sweep sweep_;
};

/// Sets r = f − A v.
template <int D>
void store_residual(const System<D>& system, const Field<double, D>& f, const Field<double, D>& v,
                    const Field<double, D>& r) {
  const Conduction<D> a = system.matrix;
  system.count_bytes_per_cell(32);
  for_each_cell(
      "tealeaf: chebyshev residual", system.mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        r(i, j, k) = a.row(i, j, k).residual(f(i, j, k), cross_at<double, D>(v, i, j, k));
      });
}

/// Sets Δ′ = momentum · Δ + gain · z and v′ = v + Δ′.
template <int D>
void take_step(const System<D>& system, ChebyshevStep step, const Field<double, D>& z,
               const Field<double, D>& change, const Field<double, D>& v, const bool* halted) {
  system.count_bytes_per_cell(40);
  for_each_cell(
      "tealeaf: chebyshev step", system.mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        if (on_gpu && halted != nullptr && *halted) return;
        const double next = multiply_add(step.gain, z(i, j, k), step.momentum * change(i, j, k));
        v(i, j, k) += next;
        change(i, j, k) = next;
      });
}

/// The block solves of jac_block do not fit a sweep, so these steps have no temporal blocking.
template <int D>
class BlockPolynomial : public Polynomial<D> {
public:
  explicit BlockPolynomial(System<D>& system)
      : system_(system),
        blocks_(system),
        residual_(system.new_field("chebyshev residual")),
        change_(system.new_field("chebyshev change")),
        residual_exchange_(system.mesh, blocks_.ghost_depth(), halo::Corners::without) {}

  void fit(const Spectrum& spectrum, Index count) override {
    steps_ = chebyshev_steps(spectrum, count);
  }

  [[nodiscard]] int ghost_depth() const override { return 0; }

  int advance(DoubleBuffer<double, D>& v, const Field<double, D>& f, Index first,
              Index count) override {
    for (Index step = first; step < first + count; ++step) {
      system_.exchange({v.current});
      store_residual(system_, f, v.current, residual_);
      residual_exchange_({residual_});
      take_step(system_, steps_[std::min(step, std::ssize(steps_) - 1)], blocks_.solve(residual_),
                change_, v.current, halted_);
    }
    return 0;
  }

  void skip_while(const bool* halted) override { halted_ = halted; }

  /// These steps are made in place, so no buffers need swapping back.
  void take_back(DoubleBuffer<double, D>& /*v*/, const Field<double, D>& /*f*/,
                 Index /*count*/) override {}

private:
  System<D>& system_;
  BlockJacobi<D> blocks_;
  Field<double, D> residual_;
  Field<double, D> change_;
  halo::Exchange<double, D> residual_exchange_;
  const bool* halted_ = nullptr;
  std::vector<ChebyshevStep> steps_;
};

}  // namespace

template <int D>
int Polynomial<D>::halo(const SolverSettings& settings) {
  switch (settings.preconditioning) {
    case Preconditioning::jac_block: return BlockJacobi<D>::halo;
    case Preconditioning::jac_diag:
      return SweptPolynomial<true, D>::Sweep::halo(settings.sweep_depth);
    default:
      return std::max(SweptPolynomial<false, D>::Sweep::halo(settings.sweep_depth),
                      sweep::Sweep<ChebyshevSweep<float, false, D>>::halo(settings.sweep_depth));
  }
}

template <int D>
double Polynomial<D>::bytes_per_cell(const SolverSettings& settings) {
  const bool has_blocks = settings.preconditioning == Preconditioning::jac_block;
  return 2 * sizeof(double) + (has_blocks ? BlockJacobi<D>::bytes_per_cell : 0);
}

template <int D>
std::unique_ptr<Polynomial<D>> Polynomial<D>::make(const SolverSettings& settings,
                                                   System<D>& system) {
  switch (settings.preconditioning) {
    case Preconditioning::jac_block: return std::make_unique<BlockPolynomial<D>>(system);
    case Preconditioning::jac_diag:
      return std::make_unique<SweptPolynomial<true, D>>(system, settings.sweep_depth);
    default: return std::make_unique<SweptPolynomial<false, D>>(system, settings.sweep_depth);
  }
}

template class Polynomial<2>;
template class Polynomial<3>;

}  // namespace miniapp::tealeaf

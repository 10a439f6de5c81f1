#include "tealeaf/solvers/polynomial.hpp"

#include <miniapp/sweep.hpp>

#include "tealeaf/solvers/block_jacobi.hpp"
#include "tealeaf/solvers/chebyshev_sweep.hpp"

namespace miniapp::tealeaf {
namespace {

template <bool UsesDiagonal>
class SweptPolynomial : public Polynomial {
public:
  using Kernel = ChebyshevSweep<double, UsesDiagonal>;
  using Sweep = sweep::Sweep<Kernel>;

  SweptPolynomial(const System& system, int depth)
      : system_(system),
        before_("older iterate", system.mesh, system.halo),
        ghost_depth_(Sweep::halo(depth)),
        sweep_("tealeaf: chebyshev", system.mesh, depth) {}

  void fit(const Spectrum& spectrum, Index count) override {
    steps_ = chebyshev_steps(spectrum, count);
  }

  [[nodiscard]] int ghost_depth() const override { return ghost_depth_; }

  int advance(DoubleBuffer<double>& v, const Field<double>& f, Index first, Index count) override {
    Kernel steps = kernel();
    sweep_.advance(steps, {v, before_, system_.matrix.conductivity, f}, count, first);
    return sweep_.filled_ghosts();
  }

  void skip_while(const bool* halted) override { sweep_.skip_while(halted); }

  void take_back(DoubleBuffer<double>& v, const Field<double>& f, Index count) override {
    sweep_.take_back(kernel(), {v, before_, system_.matrix.conductivity, f}, count);
  }

private:
  [[nodiscard]] Kernel kernel() const {
    return {system_.matrix.op, steps_.data(), std::ssize(steps_) - 1};
  }

  const System& system_;
  DoubleBuffer<double> before_;
  std::vector<ChebyshevStep> steps_;
  int ghost_depth_;
  Sweep sweep_;
};

/// Sets r = f − A v.
void store_residual(const System& system, const Field<double>& f, const Field<double>& v,
                    const Field<double>& r) {
  const Matrix a = system.matrix;
  system.count_bytes_per_cell(32);
  for_each_cell(
      "tealeaf: chebyshev residual", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        r(i, j) = a.row(i, j).residual(f(i, j), cross_at<double>(v, i, j));
      });
}

/// Sets Δ′ = momentum · Δ + gain · z and v′ = v + Δ′.
void take_step(const System& system, ChebyshevStep step, const Field<double>& z,
               const Field<double>& change, const Field<double>& v, const bool* halted) {
  system.count_bytes_per_cell(40);
  for_each_cell(
      "tealeaf: chebyshev step", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        if (on_gpu && halted != nullptr && *halted) return;
        const double next = multiply_add(step.gain, z(i, j), step.momentum * change(i, j));
        v(i, j) += next;
        change(i, j) = next;
      });
}

/// The block solves of jac_block do not fit a sweep, so these steps have no temporal blocking.
class BlockPolynomial : public Polynomial {
public:
  explicit BlockPolynomial(System& system)
      : system_(system),
        blocks_(system),
        residual_(system.new_field("chebyshev residual")),
        change_(system.new_field("chebyshev change")),
        residual_exchange_(system.mesh, blocks_.ghost_depth(), halo::Corners::without) {}

  void fit(const Spectrum& spectrum, Index count) override {
    steps_ = chebyshev_steps(spectrum, count);
  }

  [[nodiscard]] int ghost_depth() const override { return 0; }

  int advance(DoubleBuffer<double>& v, const Field<double>& f, Index first, Index count) override {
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
  void take_back(DoubleBuffer<double>& /*v*/, const Field<double>& /*f*/,
                 Index /*count*/) override {}

private:
  System& system_;
  BlockJacobi blocks_;
  Field<double> residual_;
  Field<double> change_;
  halo::Exchange<double> residual_exchange_;
  const bool* halted_ = nullptr;
  std::vector<ChebyshevStep> steps_;
};

}  // namespace

int Polynomial::halo(const SolverSettings& settings) {
  switch (settings.preconditioning) {
    case Preconditioning::jac_block: return BlockJacobi::halo;
    case Preconditioning::jac_diag: return SweptPolynomial<true>::Sweep::halo(settings.sweep_depth);
    default:
      return std::max(SweptPolynomial<false>::Sweep::halo(settings.sweep_depth),
                      sweep::Sweep<ChebyshevSweep<float, false>>::halo(settings.sweep_depth));
  }
}

double Polynomial::bytes_per_cell(const SolverSettings& settings) {
  const bool has_blocks = settings.preconditioning == Preconditioning::jac_block;
  return 2 * sizeof(double) + (has_blocks ? BlockJacobi::bytes_per_cell : 0);
}

std::unique_ptr<Polynomial> Polynomial::make(const SolverSettings& settings, System& system) {
  switch (settings.preconditioning) {
    case Preconditioning::jac_block: return std::make_unique<BlockPolynomial>(system);
    case Preconditioning::jac_diag:
      return std::make_unique<SweptPolynomial<true>>(system, settings.sweep_depth);
    default: return std::make_unique<SweptPolynomial<false>>(system, settings.sweep_depth);
  }
}

}  // namespace miniapp::tealeaf

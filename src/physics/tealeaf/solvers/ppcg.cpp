#include "tealeaf/solvers/ppcg.hpp"

#include <miniapp/solve.hpp>
#include <miniapp/sweep.hpp>

#include "tealeaf/solvers/chebyshev_sweep.hpp"
#include "tealeaf/solvers/polynomial.hpp"

namespace miniapp::tealeaf {
namespace {

/// The polynomial preconditioner makes Chebyshev steps on A z = r, starting from z = 0.
template <int D>
class DoubleInnerSteps : public solve::Preconditioner<double, D> {
public:
  DoubleInnerSteps(const SolverSettings& settings, System<D>& system, const Spectrum& spectrum)
      : inner_steps_(settings.inner_steps),
        z_("preconditioned residual", system.mesh, system.halo),
        polynomial_(Polynomial<D>::make(settings, system)),
        z_exchange_(system.mesh, 1, halo::Corners::without) {
    polynomial_->fit(spectrum, inner_steps_ + 1);
  }

  [[nodiscard]] int ghost_depth() const override { return polynomial_->ghost_depth(); }

  const Field<double, D>& apply(const Field<double, D>& r) override {
    z_.current.fill(0);
    if (polynomial_->advance(z_, r, 0, inner_steps_ + 1) == 0) z_exchange_({z_.current});
    return z_.current;
  }

  [[nodiscard]] Index inner_steps() const override { return inner_steps_; }

private:
  Index inner_steps_;
  DoubleBuffer<double, D> z_;
  std::unique_ptr<Polynomial<D>> polynomial_;
  halo::Exchange<double, D> z_exchange_;
};

template <int D>
Field<float, D> conductivity_to_single(const System<D>& system, double scale) {
  const Field<double, D> full = system.matrix.conductivity;
  const Field<float, D> single("single-precision conductivity", system.mesh, system.halo);
  for_each_cell(
      "tealeaf: single-precision conductivity", system.mesh.local(),
      KOKKOS_LAMBDA(int i, int j, int k) {
        single(i, j, k) = static_cast<float>(scale * full(i, j, k));
      });
  return single;
}

/// Sets z′ = z + gain · (r − z) for a uniform z, for which A z = z. That needs no neighbours, so it
/// is done in the ghost cells as well.
template <int D>
void take_first_step(const BoxOf<D>& cells, float flat, float gain, const Field<float, D>& r,
                     const Field<float, D>& z, const Field<float, D>& before) {
  for_each_cell(
      "tealeaf: first inner step", cells, KOKKOS_LAMBDA(int i, int j, int k) {
        z(i, j, k) = flat + gain * (r(i, j, k) - flat);
        before(i, j, k) = flat;
      });
}

/// The same preconditioner in single precision fits twice the cells into each vector instruction
/// and each byte of traffic.
template <int D>
class SingleInnerSteps : public solve::Preconditioner<float, D> {
  using Kernel = ChebyshevSweep<float, false, D>;
  using Sweep = sweep::Sweep<Kernel>;

public:
  SingleInnerSteps(const SolverSettings& settings, const System<D>& system,
                   const Spectrum& spectrum)
      : system_(system),
        inner_steps_(settings.inner_steps),
        ghost_depth_(Sweep::halo(settings.sweep_depth)),
        steps_(chebyshev_steps(spectrum, inner_steps_ + 1)),
        z_("preconditioned residual", system.mesh, system.halo),
        before_("older iterate", system.mesh, system.halo),
        z_exchange_(system.mesh, 1, halo::Corners::without),
        sweep_("tealeaf: inner steps", system.mesh, settings.sweep_depth) {
    // With the scale moved into it, the conductivity has no units, and a float's range is enough.
    const OperatorOf<double, D>& op = system.matrix.op;
    const double scale = std::max({op.x_scale, op.y_scale, op.z_scale});
    op_ = {static_cast<float>(op.x_scale / scale), static_cast<float>(op.y_scale / scale), 0,
           static_cast<float>(op.z_scale / scale)};
    conductivity_ = conductivity_to_single(system, scale);
    halo::Exchange<float, D>(system.mesh, ghost_depth_, halo::Corners::with)({conductivity_});
  }

  [[nodiscard]] int ghost_depth() const override { return ghost_depth_; }

  const Field<float, D>& apply(const Field<float, D>& r) override {
    const DecompositionOf<D>& mesh = system_.mesh;
    if (!mesh.owned().empty()) {
      const BoxOf<D> held = mesh.owned().grown(ghost_depth_).clipped_to(box_of(mesh.cells()));
      take_first_step(held.relative_to(mesh.owned()), almost_zero,
                      static_cast<float>(steps_.front().gain), r, z_.current, before_.current);
    }
    system_.count_bytes_per_cell(12);
    Kernel kernel{op_, steps_.data(), std::ssize(steps_) - 1};
    sweep_.advance(kernel, {z_, before_, conductivity_, r}, inner_steps_, 1, ghost_depth_);
    if (sweep_.filled_ghosts() == 0) z_exchange_({z_.current});
    return z_.current;
  }

  [[nodiscard]] Index inner_steps() const override { return inner_steps_; }

private:
  /// The steps start from this value, which is far below the rounding of z. Spreading into true
  /// zeros, z would fade through subnormal numbers, which are slow on a CPU.
  static constexpr float almost_zero = 1e-18F;

  const System<D>& system_;
  Index inner_steps_;
  int ghost_depth_;
  std::vector<ChebyshevStep> steps_;
  OperatorOf<float, D> op_{};
  Field<float, D> conductivity_;
  DoubleBuffer<float, D> z_;
  DoubleBuffer<float, D> before_;
  halo::Exchange<float, D> z_exchange_;
  Sweep sweep_;
};

/// Tells whether inner steps in single precision give the answer and the iteration count of double.
bool single_is_enough(const SolverSettings& settings, const Spectrum& spectrum) {
  // A looser solve stops so early that the rounding of its iterates still shows in the answer.
  if (settings.tolerance >= 1e-9) return false;
  // Weak steps make for a long solve, which rounding would make longer.
  if (uniform_error_left(spectrum, settings.inner_steps + 1) > 0.9) return false;
  // Each step rounds z, and the energy norm magnifies that by the root of the stiffness.
  const auto steps = static_cast<double>(settings.inner_steps + 1);
  const double rounding =
      std::numeric_limits<float>::epsilon() / 2 * std::sqrt(steps * spectrum.greatest);
  // The steps must leave a far greater error than that in any precision.
  return steps <= chebyshev_length(spectrum, 100 * rounding);
}

/// Chooses the precision of the inner steps once the spectrum is known.
template <int D>
class Ppcg : public Iteration {
public:
  Ppcg(const SolverSettings& settings, System<D>& system, const Spectrum& spectrum)
      : settings_(settings), system_(system), spectrum_(spectrum) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    if (!chosen_) chosen_ = choose();
    chosen_->run(criterion, solve);
  }

private:
  [[nodiscard]] std::unique_ptr<Iteration> choose() const {
    if (settings_.allows_single && settings_.preconditioning == Preconditioning::none &&
        single_is_enough(settings_, spectrum_)) {
      return solve::make_flexible_cg<D>(
          system_, std::make_unique<SingleInnerSteps<D>>(settings_, system_, spectrum_),
          solve::ErrorMeasure::preconditioned);
    }
    return solve::make_flexible_cg<D>(
        system_, std::make_unique<DoubleInnerSteps<D>>(settings_, system_, spectrum_));
  }

  SolverSettings settings_;
  System<D>& system_;
  const Spectrum& spectrum_;
  std::unique_ptr<Iteration> chosen_;
};

}  // namespace

template <int D>
std::unique_ptr<Iteration> make_ppcg(const SolverSettings& settings, System<D>& system,
                                     const Spectrum& spectrum) {
  return std::make_unique<Ppcg<D>>(settings, system, spectrum);
}

template std::unique_ptr<Iteration> make_ppcg(const SolverSettings&, System<2>&, const Spectrum&);
template std::unique_ptr<Iteration> make_ppcg(const SolverSettings&, System<3>&, const Spectrum&);

}  // namespace miniapp::tealeaf

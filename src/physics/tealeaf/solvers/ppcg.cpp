#include "tealeaf/solvers/ppcg.hpp"

#include <miniapp/sweep.hpp>

#include "tealeaf/solvers/chebyshev_sweep.hpp"
#include "tealeaf/solvers/flexible_cg.hpp"
#include "tealeaf/solvers/polynomial.hpp"

namespace miniapp::tealeaf {
namespace {

/// The polynomial preconditioner makes Chebyshev steps on A z = r, starting from z = 0.
class DoubleInnerSteps : public Preconditioner<double> {
public:
  DoubleInnerSteps(const SolverSettings& settings, System& system, const Spectrum& spectrum)
      : inner_steps_(settings.inner_steps),
        z_("preconditioned residual", system.mesh, system.halo),
        polynomial_(Polynomial::make(settings, system)),
        z_exchange_(system.mesh, 1, halo::Corners::without) {
    polynomial_->fit(spectrum, inner_steps_ + 1);
  }

  [[nodiscard]] int ghost_depth() const override { return polynomial_->ghost_depth(); }

  const Field<double>& apply(const Field<double>& r) override {
    z_.current.fill(0);
    if (polynomial_->advance(z_, r, 0, inner_steps_ + 1) == 0) z_exchange_({z_.current});
    return z_.current;
  }

  [[nodiscard]] Index inner_steps() const override { return inner_steps_; }

private:
  Index inner_steps_;
  DoubleBuffer<double> z_;
  std::unique_ptr<Polynomial> polynomial_;
  halo::Exchange<double> z_exchange_;
};

Field<float> conductivity_to_single(const System& system, double scale) {
  const Field<double> full = system.matrix.conductivity;
  const Field<float> single("single-precision conductivity", system.mesh, system.halo);
  for_each_cell(
      "tealeaf: single-precision conductivity", system.mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { single(i, j) = static_cast<float>(scale * full(i, j)); });
  return single;
}

/// Sets z′ = z + gain · (r − z) for a uniform z, for which A z = z. That needs no neighbours, so it
/// is done in the ghost cells as well.
void take_first_step(const Box& cells, float flat, float gain, const Field<float>& r,
                     const Field<float>& z, const Field<float>& before) {
  for_each_cell(
      "tealeaf: first inner step", cells, KOKKOS_LAMBDA(int i, int j) {
        z(i, j) = flat + gain * (r(i, j) - flat);
        before(i, j) = flat;
      });
}

/// The same preconditioner in single precision fits twice the cells into each vector instruction
/// and each byte of traffic.
class SingleInnerSteps : public Preconditioner<float> {
  using Kernel = ChebyshevSweep<float, false>;
  using Sweep = sweep::Sweep<Kernel>;

public:
  SingleInnerSteps(const SolverSettings& settings, const System& system, const Spectrum& spectrum)
      : system_(system),
        inner_steps_(settings.inner_steps),
        ghost_depth_(Sweep::halo(settings.sweep_depth)),
        steps_(chebyshev_steps(spectrum, inner_steps_ + 1)),
        z_("preconditioned residual", system.mesh, system.halo),
        before_("older iterate", system.mesh, system.halo),
        z_exchange_(system.mesh, 1, halo::Corners::without),
        sweep_("tealeaf: inner steps", system.mesh, settings.sweep_depth) {
    // With the scale moved into it, the conductivity has no units, and a float's range is enough.
    const Operator& op = system.matrix.op;
    const double scale = std::max(op.x_scale, op.y_scale);
    op_ = {static_cast<float>(op.x_scale / scale), static_cast<float>(op.y_scale / scale), 0};
    conductivity_ = conductivity_to_single(system, scale);
    halo::Exchange<float>(system.mesh, ghost_depth_, halo::Corners::with)({conductivity_});
  }

  [[nodiscard]] int ghost_depth() const override { return ghost_depth_; }

  const Field<float>& apply(const Field<float>& r) override {
    const Decomposition& mesh = system_.mesh;
    if (!mesh.owned().empty()) {
      const Box held = mesh.owned().grown(ghost_depth_).clipped_to(box_of(mesh.cells()));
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

  const System& system_;
  Index inner_steps_;
  int ghost_depth_;
  std::vector<ChebyshevStep> steps_;
  OperatorOf<float> op_{};
  Field<float> conductivity_;
  DoubleBuffer<float> z_;
  DoubleBuffer<float> before_;
  halo::Exchange<float> z_exchange_;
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
class Ppcg : public Iteration {
public:
  Ppcg(const SolverSettings& settings, System& system, const Spectrum& spectrum)
      : settings_(settings), system_(system), spectrum_(spectrum) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    if (!chosen_) chosen_ = choose();
    chosen_->run(criterion, solve);
  }

private:
  [[nodiscard]] std::unique_ptr<Iteration> choose() const {
    if (settings_.allows_single && settings_.preconditioning == Preconditioning::none &&
        single_is_enough(settings_, spectrum_)) {
      return make_flexible_cg(system_,
                              std::make_unique<SingleInnerSteps>(settings_, system_, spectrum_),
                              ErrorMeasure::preconditioned);
    }
    return make_flexible_cg(system_,
                            std::make_unique<DoubleInnerSteps>(settings_, system_, spectrum_));
  }

  SolverSettings settings_;
  System& system_;
  const Spectrum& spectrum_;
  std::unique_ptr<Iteration> chosen_;
};

}  // namespace

std::unique_ptr<Iteration> make_ppcg(const SolverSettings& settings, System& system,
                                     const Spectrum& spectrum) {
  return std::make_unique<Ppcg>(settings, system, spectrum);
}

}  // namespace miniapp::tealeaf

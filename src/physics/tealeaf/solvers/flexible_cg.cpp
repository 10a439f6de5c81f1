#include "tealeaf/solvers/flexible_cg.hpp"

#include <miniapp/mesh.hpp>

#include "tealeaf/solvers/convergence_monitor.hpp"

namespace miniapp::tealeaf {
namespace {

template <class Real>
constexpr bool is_mixed = std::is_same_v<Real, float>;

/// Holds the scalars for one step along a new search direction.
struct Step {
  double alpha = 0;
  double beta = 0;
  /// The preconditioner is given r / unit, which stays near 1 as the solve converges.
  double unit = 1;
  double inverse_unit = 1;
};

/// CG's scalars, which stay in device memory.
struct CgState {
  ConvergenceMonitor monitor;
  Step step{};
  double p_dot_ap = 0;
  bool has_direction = false;
};

/// Finds the step from ⟨r, z⟩, ⟨z, A z⟩ and ⟨p, A z⟩, with p the old direction:
///
///     β = −⟨p, A z⟩ / ⟨p, A p⟩,    α = ⟨r, z⟩ / (⟨z, A z⟩ + β ⟨p, A z⟩)
struct ChooseStep {
  KOKKOS_FUNCTION void operator()(const Terms<3>& products) const {
    const auto [r_dot_z, z_dot_az, p_dot_az] = products;
    CgState& cg = *state;
    if (cg.monitor.has_ended) return;
    // The new direction is conjugate to the last, even if the preconditioner varies a little.
    const double beta = cg.has_direction ? -p_dot_az / cg.p_dot_ap : 0;
    if (tests_error && cg.has_direction) {
      cg.monitor.test(math::sqrt(math::fabs(r_dot_z) * cg.step.unit), {cg.step.alpha, beta});
    }
    cg.has_direction = true;
    cg.p_dot_ap = z_dot_az + beta * p_dot_az;
    const double unit = rescales ? cg.monitor.error : 1;
    cg.step = {r_dot_z == 0 ? 0 : r_dot_z / cg.p_dot_ap, beta, unit, 1 / unit};
  }

  CgState* state;
  bool tests_error;
  bool rescales;
};

/// Tests convergence, given the squared norm of the scaled, single-precision residual.
struct TestResidual {
  KOKKOS_FUNCTION void operator()(const Terms<1>& square) const {
    state->monitor.test(state->step.unit * math::sqrt(square[0]));
  }

  CgState* state;
};

/// Gives a cell's terms of ⟨r, z⟩, ⟨z, A z⟩ and ⟨p, A z⟩.
template <class Real>
struct Products {
  KOKKOS_FORCEINLINE_FUNCTION Terms<3> operator()(int i, int j) const {
    const double az = a.row(i, j).times(cross_at<double>(z, i, j));
    return {r(i, j) * z(i, j), az * z(i, j), az * p(i, j)};
  }

  Matrix a;
  Field<double> r;
  Field<Real> z;
  Field<Real> p;
};

struct Square {
  KOKKOS_FORCEINLINE_FUNCTION Terms<1> operator()(int i, int j) const {
    const double value = field(i, j);
    return {value * value};
  }

  Field<float> field;
};

/// The residual has been scaled to about 1, so a float's range is enough whatever the units and the
/// tolerance. Values below 10⁻²⁰ count for nothing, and are flushed before they turn subnormal.
KOKKOS_FORCEINLINE_FUNCTION float to_single(double scaled_residual) {
  return math::fabs(scaled_residual) < 1e-20 ? 0.0F : static_cast<float>(scaled_residual);
}

void residual_to_single(const System& system, double scale, const Field<float>& single) {
  const Field<double> r = system.r.current;
  system.count_bytes_per_cell(12);
  for_each_cell(
      "tealeaf: residual to single", system.mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { single(i, j) = to_single(scale * r(i, j)); });
}

/// Takes one step of CG:
///
///     p′ = z + β p,    u′ = u + α p′,    r′ = r − α A p′
///
/// The norm of r′ is left to another kernel, since a sum would make this one 1.5 times as slow on a
/// GPU.
template <class Real>
struct TakeStep {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j) const {
    // A GPU runs ahead of the host, and may be given steps after the solve has ended.
    const Step step = on_gpu ? state->step : known_step;
    const bool has_ended = on_gpu && state->monitor.has_ended;
    const auto beta = static_cast<Real>(step.beta);
    const auto next_p =
        cross_at<double>([&](int x, int y) { return multiply_add(beta, p(x, y), z(x, y)); }, i, j);
    const double next_r = multiply_add(-step.alpha, a.row(i, j).times(next_p), r(i, j));
    const double next_u = multiply_add(step.alpha, next_p.centre, u(i, j));
    new_p(i, j) = has_ended ? 0 : static_cast<Real>(next_p.centre);
    u(i, j) = has_ended ? u(i, j) : next_u;
    r(i, j) = has_ended ? r(i, j) : next_r;
    if constexpr (is_mixed<Real>) single(i, j) = to_single(step.inverse_unit * next_r);
  }

  Matrix a;
  Field<Real> z;
  Field<Real> p;
  Field<Real> new_p;
  Field<double> u;
  Field<double> r;
  Field<float> single;
  const CgState* state;
  /// A CPU takes the step by value, so that the compiler can keep it in registers.
  Step known_step;
};

template <class Real>
class FlexibleCg : public Iteration {
public:
  FlexibleCg(System& system, std::unique_ptr<Preconditioner<Real>> preconditioner,
             ErrorMeasure measure)
      : system_(system),
        measures_residual_(measure == ErrorMeasure::residual),
        preconditioner_(std::move(preconditioner)),
        p_("direction", system.mesh, system.halo),
        residual_exchange_(system.mesh, preconditioner_->ghost_depth(), halo::Corners::with),
        direction_exchange_(system.mesh, 1, halo::Corners::without),
        sums_(system.mesh, 3) {
    if (is_mixed<Real>)
      single_r_ = Field<float>("single-precision residual", system.mesh, system.halo);
  }

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    const Index first_pass = solve.passes;
    const double unit = is_mixed<Real> ? solve.error() : 1;
    state_.store({ConvergenceMonitor(criterion, solve), {.unit = unit}});
    if (is_mixed<Real>) residual_to_single(system_, 1 / unit, single_r_);
    residual_exchange_({residual()});
    if (!measures_residual_) choose_step();
    for (bool has_ended = false; !has_ended;) {
      for (int k = tests_to_launch(criterion, solve, first_pass); k > 0; --k) iterate();
      has_ended = state_.collect_tests(solve, !measures_residual_);
    }
    const Index applications = solve.passes - first_pass + (measures_residual_ ? 0 : 1);
    solve.inner_steps += applications * preconditioner_->inner_steps();
  }

private:
  [[nodiscard]] const Field<Real>& residual() const {
    if constexpr (is_mixed<Real>) {
      return single_r_;
    } else {
      return system_.r.current;
    }
  }

  /// Makes one iteration, which ends with a convergence test. Where it can, a halo exchange shares
  /// its wait with a global sum.
  void iterate() {
    if (measures_residual_) {
      choose_step();
      take_step();
      system_.count_bytes_per_cell(4);
      sums_.add_cells<1>("tealeaf: residual norm", Square{single_r_},
                         TestResidual{state_.on_device()},
                         halo::Rider<Real>{residual_exchange_, {residual()}});
    } else {
      take_step();
      residual_exchange_({residual()});
      choose_step();
    }
  }

  void choose_step() {
    z_ = preconditioner_->apply(residual());
    system_.count_bytes_per_cell(16 + 2 * sizeof(Real));
    sums_.add_cells<3>("tealeaf: products",
                       Products<Real>{system_.matrix, system_.r.current, z_, p_.current},
                       ChooseStep{state_.on_device(), !measures_residual_, is_mixed<Real>},
                       halo::Rider<Real>{direction_exchange_, {p_.current}});
  }

  void take_step() {
    const CgState* state = state_.on_device();
    for_each_cell(
        "tealeaf: cg step", system_.mesh.local(),
        TakeStep<Real>{system_.matrix, z_, p_.current, p_.spare, system_.u, system_.r.current,
                       single_r_, state, on_gpu ? Step{} : state->step});
    system_.count_bytes_per_cell(is_mixed<Real> ? 56 : 64);
    p_.swap();
  }

  System& system_;
  bool measures_residual_;
  std::unique_ptr<Preconditioner<Real>> preconditioner_;
  DoubleBuffer<Real> p_;
  Field<Real> z_;
  Field<float> single_r_;
  halo::Exchange<Real> residual_exchange_;
  halo::Exchange<Real> direction_exchange_;
  halo::GlobalSums sums_;
  DeviceState<CgState> state_;
};

}  // namespace

std::unique_ptr<Iteration> make_flexible_cg(
    System& system, std::unique_ptr<Preconditioner<double>> preconditioner) {
  return std::make_unique<FlexibleCg<double>>(system, std::move(preconditioner),
                                              ErrorMeasure::preconditioned);
}

std::unique_ptr<Iteration> make_flexible_cg(System& system,
                                            std::unique_ptr<Preconditioner<float>> preconditioner,
                                            ErrorMeasure measure) {
  return std::make_unique<FlexibleCg<float>>(system, std::move(preconditioner), measure);
}

}  // namespace miniapp::tealeaf

#pragma once

// Flexible CG for any matrix that has `row(i, j, k).times(cross)`.

#include "miniapp/detail/solve/cg/convergence_monitor.hpp"
#include "miniapp/detail/solve/cg/flexible_cg.hpp"
#include "miniapp/detail/solve/operators/march.hpp"
#include "miniapp/detail/solve/operators/weights.hpp"

namespace miniapp::solve::flexible {

template <class Real>
inline constexpr bool is_mixed = std::is_same_v<Real, float>;

/// Holds the scalars for one step along a new search direction.
struct Step {
  double alpha = 0;
  double last_alpha = 0;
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
      if (cg.monitor.has_ended) return;
    }
    cg.has_direction = true;
    cg.p_dot_ap = z_dot_az + beta * p_dot_az;
    const double unit = rescales ? cg.monitor.error : 1;
    cg.step = {r_dot_z == 0 ? 0 : r_dot_z / cg.p_dot_ap, cg.step.alpha, beta, unit, 1 / unit};
  }

  CgState* state;
  bool tests_error;
  bool rescales;
};

/// Tests convergence, given the squared norm of the scaled residual.
struct TestResidual {
  KOKKOS_FUNCTION void operator()(const Terms<1>& square) const {
    state->monitor.test(state->step.unit * math::sqrt(square[0]));
  }

  CgState* state;
};

/// Gives a cell's terms of ⟨r, z⟩, ⟨z, A z⟩ and ⟨p, A z⟩.
template <class Real, int D, class Matrix>
struct Products {
  struct Value {
    Terms<3> terms;
  };
  static constexpr GpuShape gpu_shape{2, 2, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(I i, int j, int k) const {
    const Cross<double, D> v = cross_at<double, D>(z, i, j, k);
    const double az = a.row(i, j, k).times(v);
    const double residual = value_at(r, i, j, k);
    const double direction = value_at(p, i, j, k);
    return {{residual * v.centre, az * v.centre, az * direction}};
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& /*put*/) const {}

  Matrix a;
  Field<double, D> r;
  Field<Real, D> z;
  Field<Real, D> p;
};

/// The residual has been scaled to about 1, so a float's range is enough whatever the units and the
/// tolerance. Values below 10⁻²⁰ count for nothing, and are flushed before they turn subnormal.
KOKKOS_FORCEINLINE_FUNCTION float to_single(double scaled_residual) {
  return static_cast<float>(choose(math::fabs(scaled_residual) < 1e-20, 0.0, scaled_residual));
}

/// Returns what a preconditioner in single precision takes: r, or D⁻¹r if D has a unit.
template <class Row>
KOKKOS_FORCEINLINE_FUNCTION float input_of(const Row& row, double scaled_residual,
                                           double inverse_unit_of_diagonal) {
  const float r = to_single(scaled_residual);
  const float inverse =
      inverse_or_zero(static_cast<float>(inverse_unit_of_diagonal * row.diagonal()));
  return r * choose(inverse_unit_of_diagonal == 0, 1.0F, inverse);
}

template <int D, class Matrix>
struct FirstInput {
  using Value = float;
  static constexpr GpuShape gpu_shape{2, 1, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(I i, int j, int k) const {
    return input_of(a.row(i, j, k), scale * value_at(r, i, j, k), inverse_unit_of_diagonal);
  }
  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(single);
  }

  Matrix a;
  double scale;
  double inverse_unit_of_diagonal;
  Field<double, D> r;
  Field<float, D> single;
};

/// Takes one step of CG, and gives a cell's term of ‖r′‖²:
///
///     p′ = z + β p,    u′ = u + α p′,    r′ = r − α A p′
///
/// Every second step adds both the old and the new direction to u, and the others leave it alone.
template <class Real, int D, class Matrix, bool UpdatesU>
struct TakeStep {
  struct Value {
    Real p;
    double u;
    double r;
    float single;
    Terms<1> terms;
  };
  /// These were the fastest on an H200. A pair of cells of `Conduction<3>` would spill registers.
  static constexpr GpuShape gpu_shape = std::is_same_v<Matrix, Conduction<3>>   ? GpuShape{1, 1, 4}
                                        : std::is_same_v<Matrix, Conduction<2>> ? GpuShape{2, 1, 3}
                                                                                : GpuShape{2, 1, 2};

  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(I i, int j, int k) const {
    // A GPU runs ahead of the host, and may be given steps after the solve has ended.
    const Step step = on_gpu ? state->step : known_step;
    const bool has_ended = on_gpu && state->monitor.has_ended;
    const auto beta = static_cast<Real>(step.beta);
    const auto direction = [&](I x, int y, int layer) {
      return multiply_add(beta, value_at(p, x, y, layer), value_at(z, x, y, layer));
    };
    const Cross<double, D> next_p = cross_at<double, D>(direction, i, j, k);
    const Real old_p = value_at(p, i, j, k);
    const double old_u = UpdatesU ? value_at(u, i, j, k) : 0;
    const double old_r = value_at(r, i, j, k);
    const auto row = a.row(i, j, k);
    const double next_r = multiply_add(-step.alpha, row.times(next_p), old_r);
    const double scaled = step.inverse_unit * next_r;
    const double next_u = multiply_add(step.alpha, next_p.centre,
                                       multiply_add<double>(step.last_alpha, old_p, old_u));
    return {has_ended ? old_p : direction(i, j, k),
            has_ended ? old_u : next_u,
            has_ended ? old_r : next_r,
            input_of(row, scaled, inverse_unit_of_diagonal),
            {scaled * scaled}};
  }

  template <class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Put& put) const {
    put(new_p, &Value::p);
    if constexpr (UpdatesU) put(u, &Value::u);
    put(r, &Value::r);
    if constexpr (is_mixed<Real>) put(single, &Value::single);
  }

  Matrix a;
  Field<Real, D> z;
  Field<Real, D> p;
  Field<Real, D> new_p;
  Field<double, D> u;
  Field<double, D> r;
  Field<float, D> single;
  double inverse_unit_of_diagonal;
  const CgState* state;
  /// A CPU takes the step by value, so that the compiler can keep it in registers.
  Step known_step;
};

/// Sets u′ = u + α p, for the direction that is left over after an odd number of steps.
template <class Real, int D>
struct AddLastDirection {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    u(i, j, k) = multiply_add<double>(state->step.alpha, p(i, j, k), u(i, j, k));
  }

  Field<Real, D> p;
  Field<double, D> u;
  const CgState* state;
};

template <class Real, int D, class Matrix, ErrorMeasure Measure>
class Cg : public Iteration {
public:
  /// It keeps references to u and r, so their owner may put other fields in their place.
  Cg(const DecompositionOf<D>& mesh, const Matrix& matrix, const Field<double, D>& u,
     const Field<double, D>& r, PreconditionerPointer<Real, D> preconditioner)
      : mesh_(mesh),
        matrix_(matrix),
        u_(u),
        r_(r),

        preconditioner_(std::move(preconditioner)),
        p_("direction", mesh, D == 2 ? r.halo() : 1),
        residual_exchange_(mesh, preconditioner_->ghost_depth(), halo::Corners::with),
        direction_exchange_(mesh, 1, halo::Corners::without),
        sums_(mesh, 3) {
    if (is_mixed<Real>) single_r_ = Field<float, D>("single-precision residual", mesh, r.halo());
  }

  void run(const StoppingCriterion& criterion, Convergence& solve) override {
    const Index first_pass = solve.passes;
    steps_ = 0;
    const double unit = is_mixed<Real> ? solve.error() : 1;
    state_.store({ConvergenceMonitor(criterion, solve), {.unit = unit}});
    if constexpr (is_mixed<Real>) {
      count_bytes_per_cell(mesh_, matrix_bytes + 12);
      march("solve: residual to single", mesh_.local(),
            FirstInput<D, Matrix>{matrix_, 1 / unit, inverse_unit_of_diagonal(), r_, single_r_});
    }
    residual_exchange_({residual()});
    if (!measures_residual) choose_step();
    for (bool has_ended = false; !has_ended;) {
      for (int k = tests_to_launch(criterion, solve, first_pass); k > 0; --k) iterate();
      has_ended = state_.collect_tests(solve, !measures_residual);
    }
    if ((solve.passes - first_pass) % 2 == 1) {
      count_bytes_per_cell(mesh_, 16 + sizeof(Real));
      for_each_cell("solve: last direction", mesh_.local(),
                    AddLastDirection<Real, D>{p_.current, u_, state_.on_device()});
    }
    const Index applications = solve.passes - first_pass + (measures_residual ? 0 : 1);
    solve.inner_steps += applications * preconditioner_->inner_steps();
  }

private:
  static constexpr bool measures_residual = Measure == ErrorMeasure::residual;
  static constexpr double matrix_bytes = sizeof(double) * arrays_of<Matrix>;

  [[nodiscard]] const Field<Real, D>& residual() const {
    if constexpr (is_mixed<Real>) {
      return single_r_;
    } else {
      return r_;
    }
  }

  /// Makes one iteration, which ends with a convergence test.
  void iterate() {
    if (measures_residual) choose_step();
    ++steps_ % 2 == 0 ? take_step<true>() : take_step<false>();
    if (!measures_residual) choose_step();
  }

  void choose_step() {
    z_ = preconditioner_->apply(residual());
    count_bytes_per_cell(mesh_, matrix_bytes + 8 + 2 * sizeof(Real));
    sums_.template add<3>("solve: products", Products<Real, D, Matrix>{matrix_, r_, z_, p_.current},
                          ChooseStep{state_.on_device(), !measures_residual, is_mixed<Real>},
                          halo::Rider<Real, D>{direction_exchange_, {p_.current}});
  }

  /// Where it can, the halo exchange shares its wait with a global sum.
  template <bool UpdatesU>
  void take_step() {
    const CgState* state = state_.on_device();
    const TakeStep<Real, D, Matrix, UpdatesU> step{matrix_,    z_,
                                                   p_.current, p_.spare,
                                                   u_,         r_,
                                                   single_r_,  inverse_unit_of_diagonal(),
                                                   state,      on_gpu ? Step{} : state->step};
    if constexpr (measures_residual) {
      sums_.template add<1>("solve: cg step", step, TestResidual{state_.on_device()},
                            halo::Rider<Real, D>{residual_exchange_, {residual()}});
    } else {
      march("solve: cg step", mesh_.local(), step);
      residual_exchange_({residual()});
    }
    count_bytes_per_cell(mesh_, matrix_bytes + (is_mixed<Real> ? 32 : 40) + (UpdatesU ? 16 : 0));
    p_.swap();
  }

  [[nodiscard]] double inverse_unit_of_diagonal() const {
    const double unit = preconditioner_->unit_of_diagonal();
    return unit == 0 ? 0 : 1 / unit;
  }

  DecompositionOf<D> mesh_;
  Matrix matrix_;
  const Field<double, D>& u_;
  const Field<double, D>& r_;

  std::unique_ptr<Preconditioner<Real, D>> preconditioner_;
  DoubleBuffer<Real, D> p_;
  Field<Real, D> z_;
  Field<float, D> single_r_;
  halo::Exchange<Real, D> residual_exchange_;
  halo::Exchange<Real, D> direction_exchange_;
  MarchingSums<D> sums_;
  DeviceState<CgState> state_;
  Index steps_ = 0;
};

}  // namespace miniapp::solve::flexible

#include "physics/tealeaf/flexible_cg.hpp"

#include "core/reduce.hpp"

namespace miniapp::tealeaf {
namespace {

template <class Real>
constexpr bool is_mixed = std::is_same_v<Real, float>;

/// ⟨r, z⟩, ⟨z, A z⟩ and ⟨p, A z⟩.
template <class Real>
Terms<3> products(const System& system, const Field<Real>& z, const Field<Real>& p) {
  const Matrix a = system.matrix;
  const Field<double> r = system.r.current;
  system.count_bytes_per_cell(16 + 2 * sizeof(Real));
  return sum_over_cells<3>(
      "tealeaf: products", system.mesh, KOKKOS_LAMBDA(int i, int j) {
        const double az = a.row(i, j).times(cross_at<double>(z, i, j));
        return Terms<3>{r(i, j) * z(i, j), az * z(i, j), az * p(i, j)};
      });
}

/// Scaled to about 1, so that a float's range is enough whatever the units and the tolerance.
KOKKOS_FORCEINLINE_FUNCTION float narrowed(double scaled_residual) {
  return math::fabs(scaled_residual) < 1e-20 ? 0.0F : static_cast<float>(scaled_residual);
}

void narrow_residual(const System& system, double scale, const Field<float>& narrow) {
  const Field<double> r = system.r.current;
  system.count_bytes_per_cell(12);
  for_each_cell(
      "tealeaf: narrow", system.mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { narrow(i, j) = narrowed(scale * r(i, j)); });
}

double norm_of(const System& system, const Field<float>& narrow) {
  system.count_bytes_per_cell(4);
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: narrow norm", system.mesh, KOKKOS_LAMBDA(int i, int j) {
        const double value = narrow(i, j);
        return Terms<1>{value * value};
      })[0]);
}

/// p′ = z + βp; u += αp′; r −= α·A p′. With a sum in it, a GPU would take half as long again.
template <class Real>
struct Descend {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j) const {
    const auto next_p =
        cross_at<double>([&](int x, int y) { return multiply_add(beta, p(x, y), z(x, y)); }, i, j);
    const double next_r = multiply_add(-alpha, a.row(i, j).times(next_p), r(i, j));
    const double next_u = multiply_add(alpha, next_p.centre, u(i, j));
    new_p(i, j) = static_cast<Real>(next_p.centre);
    u(i, j) = next_u;
    r(i, j) = next_r;
    if constexpr (is_mixed<Real>) narrow(i, j) = narrowed(scale * next_r);
  }

  Matrix a;
  Field<Real> z;
  Field<Real> p;
  Field<Real> new_p;
  Field<double> u;
  Field<double> r;
  double alpha;
  Real beta;
  Field<float> narrow;
  double scale;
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
        exchange_(system.mesh, 1, halo::Corners::without, 2) {
    if (is_mixed<Real>) narrow_ = Field<float>("narrow residual", system.mesh, system.halo);
  }

  void run(const Goal& goal, Solve& solve) override {
    rescale(solve);
    if (is_mixed<Real>) narrow_residual(system_, 1 / unit_, narrow_);
    CgCoefficients next{0, 0};
    double p_dot_ap = 0;
    for (bool is_first = true;; is_first = false) {
      const Field<Real>& z = preconditioner_->apply(residual());
      solve.inner_steps += preconditioner_->inner_steps();
      exchange_({z, p_.current});
      const auto [r_dot_z, z_dot_az, p_dot_az] = products(system_, z, p_.current);
      // The new direction is conjugate to the last, even if the preconditioner varies a little.
      next.beta = is_first ? 0 : -p_dot_az / p_dot_ap;
      if (!measures_residual_ && !is_first) {
        solve.coefficients.push_back(next);
        solve.record(std::sqrt(std::abs(r_dot_z) * unit_));
        if (goal.ends_after(solve.passes, solve.error())) return;
      }
      p_dot_ap = z_dot_az + next.beta * p_dot_az;
      next.alpha = r_dot_z == 0 ? 0 : r_dot_z / p_dot_ap;
      descend(z, next, solve);
      if (measures_residual_ && goal.ends_after(solve.passes, solve.error())) return;
    }
  }

private:
  [[nodiscard]] const Field<Real>& residual() const {
    if constexpr (is_mixed<Real>) {
      return narrow_;
    } else {
      return system_.r.current;
    }
  }

  void rescale(const Solve& solve) { unit_ = is_mixed<Real> ? solve.error() : 1; }

  void descend(const Field<Real>& z, const CgCoefficients& by, Solve& solve) {
    rescale(solve);
    const Descend<Real> body{system_.matrix, z,
                             p_.current,     p_.spare,
                             system_.u,      system_.r.current,
                             by.alpha,       static_cast<Real>(by.beta),
                             narrow_,        1 / unit_};
    for_each_cell("tealeaf: descend", system_.mesh.local(), body);
    if (measures_residual_) solve.record(unit_ * norm_of(system_, narrow_));
    system_.count_bytes_per_cell(is_mixed<Real> ? 56 : 64);
    p_.swap();
  }

  System& system_;
  bool measures_residual_;
  std::unique_ptr<Preconditioner<Real>> preconditioner_;
  DoubleBuffer<Real> p_;
  Field<float> narrow_;
  /// The preconditioner is given r in this unit.
  double unit_ = 1;
  halo::Exchange<Real> exchange_;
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

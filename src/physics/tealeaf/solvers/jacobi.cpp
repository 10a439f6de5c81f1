#include "tealeaf/solvers/jacobi.hpp"

#include <miniapp/sweep.hpp>

namespace miniapp::tealeaf {
namespace {

using sweep::Role;

/// One sweep of Jacobi's iteration, which also sums |u′ − u|:
///
///     u′_P = (f_P + Σ_Q k_PQ u_Q) / (1 + Σ_Q k_PQ)
struct JacobiSweep {
  using Real = double;
  enum Fields { u, c, f };
  enum Sums { change };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving, Role::constant, Role::constant};
  static constexpr std::array stages{
      sweep::Stage().reads(u, sweep::cross).reads(c, sweep::cross).writes(u).adds_to(change)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2, .cpu_depth = 8, .cpu_columns = 256};

  /// Every operation is monotone in u, so that rounding leads to a fixed point and not to a cycle.
  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const MatrixRow row = op.row(cell, c);
    Cross<double> neighbours = cross_of(cell, u);
    neighbours.centre = 0;
    const double next = row.inflow(neighbours, cell(f)) / row.diagonal();
    cell.set(u, next);
    cell.add(change, math::fabs(next - cell(u)));
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& totals) const {
    return criterion.ends_after(sweep + 1, math::sqrt(totals[change]));
  }

  Operator op;
  StoppingCriterion criterion;
};

using JacobiSweeps = sweep::Sweep<JacobiSweep>;

class Jacobi : public Iteration {
public:
  Jacobi(System& system, Field<double> f, int depth)
      : system_(system),
        f_(std::move(f)),
        exchange_(system.mesh, JacobiSweeps::halo(depth), halo::Corners::with),
        sweep_("tealeaf: jacobi", system.mesh, depth) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    exchange_({f_});
    JacobiSweep kernel{system_.matrix.op, criterion};
    system_.update_u([&](DoubleBuffer<double>& u) {
      const auto outcome =
          sweep_.advance(kernel, {u, system_.matrix.conductivity, f_}, criterion.limit);
      for (const auto& sums : outcome.sums) solve.record(std::sqrt(sums[JacobiSweep::change]));
    });
  }

private:
  System& system_;
  Field<double> f_;
  halo::Exchange<double> exchange_;
  JacobiSweeps sweep_;
};

}  // namespace

int jacobi_halo(int sweep_depth) { return JacobiSweeps::halo(sweep_depth); }

std::unique_ptr<Iteration> make_jacobi(System& system, const Field<double>& f, int sweep_depth) {
  return std::make_unique<Jacobi>(system, f, sweep_depth);
}

}  // namespace miniapp::tealeaf

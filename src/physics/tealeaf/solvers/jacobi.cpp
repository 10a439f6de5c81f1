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
    const MatrixRowOf<double, 2> row = op.row(cell, c);
    Cross<double> neighbours = cross_of<2>(cell, u);
    neighbours.centre = 0;
    const double next = row.inflow(neighbours, cell(f)) / row.diagonal();
    cell.set(u, next);
    cell.add(change, math::fabs(next - cell(u)));
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& totals) const {
    return criterion.ends_after(sweep + 1, math::sqrt(totals[change]));
  }

  OperatorOf<double, 2> op;
  StoppingCriterion criterion;
};

using JacobiSweeps = sweep::Sweep<JacobiSweep>;

class Jacobi : public Iteration {
public:
  Jacobi(System<2>& system, int depth)
      : system_(system),
        exchange_(system.mesh, JacobiSweeps::halo(depth), halo::Corners::with),
        sweep_("tealeaf: jacobi", system.mesh, depth) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    exchange_({system_.f});
    JacobiSweep kernel{system_.matrix.op, criterion};
    system_.update_u([&](DoubleBuffer<double>& u) {
      const auto outcome =
          sweep_.advance(kernel, {u, system_.matrix.conductivity, system_.f}, criterion.limit);
      for (const auto& sums : outcome.sums) solve.record(std::sqrt(sums[JacobiSweep::change]));
    });
  }

private:
  System<2>& system_;
  halo::Exchange<double> exchange_;
  JacobiSweeps sweep_;
};

/// One sweep of Jacobi's iteration in 3-D, which also sums r²:
///
///     r = f − A u,    u′ = u + r / diag(A)
///
/// A sweep finds the residual of the iterate that it starts from, so that iterate is remembered.
struct ResidualSweep {
  using Real = double;
  static constexpr int dimensions = 3;
  enum Fields { u, tested, c, f };
  enum Sums { square };
  static constexpr int sums = 1;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::constant, Role::constant};
  static constexpr std::array stages{sweep::Stage()
                                         .reads(u, sweep::faces)
                                         .reads(c, sweep::faces)
                                         .writes(u)
                                         .remembers(u, tested)
                                         .adds_to(square)};
  static constexpr sweep::Tuning tuning{.gpu_depth = 2, .cpu_depth = 2, .gpu_warps = 8};

  template <class Cell>
  KOKKOS_FUNCTION void update(sweep::StageTag<0> /*stage*/, Cell& cell) const {
    const MatrixRowOf<double, 3> row = op.row(cell, c);
    const double residual = row.residual(cell(f), cross_of<3>(cell, u));
    cell.set(u, cell(u) + residual / row.diagonal());
    cell.add(square, residual, residual);
  }

  KOKKOS_FUNCTION bool after_sweep(Index sweep, const std::array<double, sums>& totals) const {
    return sweep > 0 && criterion.ends_after(sweep, math::sqrt(totals[square]));
  }

  OperatorOf<double, 3> op;
  StoppingCriterion criterion;
};

using ResidualSweeps = sweep::Sweep<ResidualSweep>;

class ResidualJacobi : public Iteration {
public:
  ResidualJacobi(System<3>& system, int depth)
      : system_(system),
        tested_("tested iterate", system.mesh, system.halo),
        exchange_(system.mesh, ResidualSweeps::halo(depth), halo::Corners::with),
        sweep_("tealeaf: jacobi", system.mesh, depth) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    exchange_({system_.f});
    ResidualSweep kernel{system_.matrix.op, criterion};
    system_.update_u([&](DoubleBuffer<double, 3>& u) {
      const auto outcome = sweep_.advance(
          kernel, {u, tested_, system_.matrix.conductivity, system_.f}, criterion.limit + 1);
      for (Index pass = 1; pass < outcome.sweeps; ++pass) {
        solve.record(std::sqrt(outcome.sums[pass][ResidualSweep::square]));
      }
      std::swap(u.current, tested_.current);
    });
  }

private:
  System<3>& system_;
  DoubleBuffer<double, 3> tested_;
  halo::Exchange<double, 3> exchange_;
  ResidualSweeps sweep_;
};

}  // namespace

template <int D>
int jacobi_halo(int sweep_depth) {
  return D == 3 ? ResidualSweeps::halo(sweep_depth) : JacobiSweeps::halo(sweep_depth);
}

template int jacobi_halo<2>(int);
template int jacobi_halo<3>(int);

std::unique_ptr<Iteration> make_jacobi(System<2>& system, int sweep_depth) {
  return std::make_unique<Jacobi>(system, sweep_depth);
}

std::unique_ptr<Iteration> make_jacobi(System<3>& system, int sweep_depth) {
  return std::make_unique<ResidualJacobi>(system, sweep_depth);
}

}  // namespace miniapp::tealeaf

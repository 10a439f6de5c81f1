#include "miniapp/detail/solve/cg/one_pass_cg.hpp"
#include "miniapp/detail/solve/cg/recurrence.hpp"
#include "miniapp/detail/sweep/sweep.hpp"

namespace miniapp::solve {
namespace {

using sweep::Role;
using sweep::Stage;
using sweep::StageTag;

/// The stages that recurrence.hpp states, as a sweep.
template <bool UsesDiagonal>
struct CgPass {
  using Real = double;
  enum Fields { z, p, u, c };
  enum Sums { r_dot_z, z_dot_az };
  static constexpr int sums = 2;
  static constexpr std::array roles{Role::evolving, Role::evolving, Role::accumulator,
                                    Role::constant};
  static constexpr std::array stages{
      Stage().writes(p).writes(u),
      Stage().reads(p, sweep::cross).reads(c, sweep::cross).writes(z).adds_to(r_dot_z),
      Stage()
          .reads(z, sweep::east | sweep::north)
          .reads(c, sweep::east | sweep::north)
          .adds_to(z_dot_az)};
  static constexpr sweep::Tuning tuning{.gpu_warps = 12,
                                        .gpu_rows_ahead = UsesDiagonal ? 1 : 3,
                                        .cpu_in_place = true,
                                        .cpu_columns = 1024};

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<0> /*stage*/, Cell& cell) const {
    const double direction = multiply_add(cg.beta, cell(p), cell(z));
    cell.set(p, direction);
    cell.set(u, multiply_add(cg.alpha, direction, multiply_add(cg.last_alpha, cell(p), cell(u))));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    const MatrixRowOf<double> row = op.row(cell, c);
    const double m = UsesDiagonal ? row.diagonal() : 1.0;
    const double next = multiply_add(-cg.alpha, row.times(cross_of(cell, p)) / m, cell(z));
    cell.set(z, next);
    cell.add(r_dot_z, m * next, next);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<2> /*stage*/, Cell& cell) const {
    // The energy needs only the east and north faces.
    const Cross<double> k{cell(c), {cell(c), cell.east(c), cell(c), cell.north(c)}};
    const MatrixRowOf<double> row =
        op.row(k, {cell.has_west, cell.has_east, cell.has_south, cell.has_north});
    cell.add(z_dot_az, row.energy(cell(z), cell.east(z), cell.north(z)));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool uses(int /*accumulator*/) const { return cg.updates_u; }

  KOKKOS_FUNCTION bool after_sweep(Index pass, const std::array<double, sums>& totals) {
    cg.advance(pass, totals[r_dot_z], totals[z_dot_az]);
    return pass > 0 && criterion.ends_after(pass, math::sqrt(cg.gamma));
  }

  OperatorOf<double> op;
  StoppingCriterion criterion;
  Recurrence cg{};
};

template <bool UsesDiagonal>
class OnePassCg : public Iteration {
  using Kernel = CgPass<UsesDiagonal>;

public:
  explicit OnePassCg(System<2>& system)
      : system_(system),
        p_("direction", system.mesh, system.halo),
        sweep_("solve: cg", system.mesh, 1) {}

  void run(const StoppingCriterion& criterion, Convergence& solve) override {
    if (UsesDiagonal) scale_by_diagonal(system_, true);
    Kernel kernel{system_.matrix.op, criterion};
    Kernel replayed = kernel;
    const auto outcome =
        sweep_.advance(kernel, {system_.r, p_, system_.u, system_.matrix.conductivity},
                       std::numeric_limits<Index>::max());
    for (Index pass = 0; pass < outcome.sweeps; ++pass) {
      replayed.after_sweep(pass, outcome.sums[pass]);
      if (pass == 0) continue;
      solve.record(std::sqrt(replayed.cg.gamma));
      solve.coefficients.push_back({replayed.cg.last_alpha, replayed.cg.beta});
    }
    if (kernel.cg.updates_u) add_multiple(system_, kernel.cg.last_alpha, p_.current);
    if (UsesDiagonal) scale_by_diagonal(system_, false);
  }

private:
  System<2>& system_;
  DoubleBuffer<double> p_;
  sweep::Sweep<Kernel> sweep_;
};

}  // namespace

template <>
std::unique_ptr<Iteration> make_one_pass_cg(System<2>& system, bool uses_diagonal) {
  if (uses_diagonal) return std::make_unique<OnePassCg<true>>(system);
  return std::make_unique<OnePassCg<false>>(system);
}

}  // namespace miniapp::solve

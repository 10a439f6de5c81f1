#include "tealeaf/solvers/one_pass_cg.hpp"

#include <miniapp/sweep.hpp>

namespace miniapp::tealeaf {
namespace {

using sweep::Role;
using sweep::Stage;
using sweep::StageTag;

/// One iteration of Chronopoulos and Gear's single-reduction CG, written in z = M⁻¹r:
///
///     stage 0:  p′ = z + β p,  u′ = u + α p′
///     stage 1:  z′ = z − α M⁻¹A p′,  γ′ = ⟨M z′, z′⟩
///     stage 2:  δ = ⟨z′, A z′⟩
///     then:     β′ = γ′ / γ,  α′ = γ′ / (δ − β′ γ′ / α)
///
/// Products with A are recomputed, not stored. Sweep 0 has α = 0, and only finds the first sums.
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
    const double direction = multiply_add(beta, cell(p), cell(z));
    cell.set(p, direction);
    cell.set(u, multiply_add(alpha, direction, multiply_add(last_alpha, cell(p), cell(u))));
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<1> /*stage*/, Cell& cell) const {
    const MatrixRow row = op.row(cell, c);
    const double m = UsesDiagonal ? row.diagonal() : 1.0;
    const double next = multiply_add(-alpha, row.times(cross_of(cell, p)) / m, cell(z));
    cell.set(z, next);
    cell.add(r_dot_z, m * next, next);
  }

  template <class Cell>
  KOKKOS_FUNCTION void update(StageTag<2> /*stage*/, Cell& cell) const {
    // The energy needs only the east and north faces.
    const Cross<double> k{cell(c), {cell(c), cell.east(c), cell(c), cell.north(c)}};
    const MatrixRow row = op.row(k, {cell.has_west, cell.has_east, cell.has_south, cell.has_north});
    cell.add(z_dot_az, row.energy(cell(z), cell.east(z), cell.north(z)));
  }

  /// Even passes add both the old and the new direction to u, and odd ones leave it alone. That
  /// halves the memory traffic for u.
  [[nodiscard]] KOKKOS_FUNCTION bool uses(int /*accumulator*/) const { return updates_u; }

  KOKKOS_FUNCTION bool after_sweep(Index pass, const std::array<double, sums>& totals) {
    const double next_gamma = totals[r_dot_z];
    last_alpha = alpha;
    beta = pass == 0 ? 0 : next_gamma / gamma;
    alpha = next_gamma / (totals[z_dot_az] - (pass == 0 ? 0 : beta * next_gamma / alpha));
    gamma = next_gamma;
    updates_u = pass % 2 == 1;
    return pass > 0 && criterion.ends_after(pass, math::sqrt(gamma));
  }

  Operator op;
  StoppingCriterion criterion;
  double alpha = 0;
  double last_alpha = 0;
  double beta = 0;
  double gamma = 0;
  bool updates_u = false;
};

/// Sets u′ = u + α p, for the direction that is left over when a solve ends on an odd pass.
void add_multiple(const System& system, double alpha, const Field<double>& p) {
  const Field<double> u = system.u;
  system.count_bytes_per_cell(24);
  for_each_cell(
      "tealeaf: last direction", system.mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { u(i, j) = multiply_add(alpha, p(i, j), u(i, j)); });
}

/// Turns r into z = r / diag(A), or back.
void scale_by_diagonal(const System& system, bool divides) {
  const Matrix a = system.matrix;
  const Field<double> r = system.r.current;
  system.count_bytes_per_cell(24);
  for_each_cell(
      "tealeaf: diagonal", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        const double diagonal = a.row(i, j).diagonal();
        r(i, j) = divides ? r(i, j) / diagonal : r(i, j) * diagonal;
      });
}

template <bool UsesDiagonal>
class OnePassCg : public Iteration {
  using Kernel = CgPass<UsesDiagonal>;

public:
  explicit OnePassCg(System& system)
      : system_(system),
        p_("direction", system.mesh, system.halo),
        sweep_("tealeaf: cg", system.mesh, 1) {}

  void run(const StoppingCriterion& criterion, Solve& solve) override {
    if (UsesDiagonal) scale_by_diagonal(system_, true);
    Kernel kernel{system_.matrix.op, criterion};
    Kernel replayed = kernel;
    const auto outcome =
        sweep_.advance(kernel, {system_.r, p_, system_.u, system_.matrix.conductivity},
                       std::numeric_limits<Index>::max());
    for (Index pass = 0; pass < outcome.sweeps; ++pass) {
      replayed.after_sweep(pass, outcome.sums[pass]);
      if (pass == 0) continue;
      solve.record(std::sqrt(replayed.gamma));
      solve.coefficients.push_back({replayed.last_alpha, replayed.beta});
    }
    if (kernel.updates_u) add_multiple(system_, kernel.last_alpha, p_.current);
    if (UsesDiagonal) scale_by_diagonal(system_, false);
  }

private:
  System& system_;
  DoubleBuffer<double> p_;
  sweep::Sweep<Kernel> sweep_;
};

}  // namespace

std::unique_ptr<Iteration> make_one_pass_cg(System& system, bool uses_diagonal) {
  if (uses_diagonal) return std::make_unique<OnePassCg<true>>(system);
  return std::make_unique<OnePassCg<false>>(system);
}

}  // namespace miniapp::tealeaf

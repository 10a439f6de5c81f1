#include "tealeaf/solvers/system.hpp"

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

#include "tealeaf/materials.hpp"

namespace miniapp::tealeaf {
namespace {

/// Tells whether any of the methods needs both of the residual's buffers.
template <int D>
bool uses_spare(const SolverSettings& settings) {
  if (settings.method == Method::jacobi || settings.method == Method::chebyshev) return true;
  const bool is_one_pass = settings.preconditioning == Preconditioning::none ||
                           settings.preconditioning == Preconditioning::jac_diag;
  return is_one_pass && solve::one_pass_cg_uses_spare<D>;
}

template <int D>
OperatorOf<double, D> operator_of(const Settings& settings) {
  const auto scale = [&](int axis) {
    const double width = settings.grid.axes.at(axis).width;
    return axis < D ? settings.time_step / (2 * width * width) : 0;
  };
  // In 2-D, Jacobi's sweep has no term for a mirrored face.
  const bool mirrors =
      settings.solver.mirrors_boundary && (D == 3 || settings.solver.method != Method::jacobi);
  return {scale(0), scale(1), mirrors ? 2.0 : 0.0, scale(2)};
}

}  // namespace

template <int D>
double System<D>::bytes_per_cell(const SolverSettings& settings) {
  return (uses_spare<D>(settings) ? 5 : 4) * sizeof(double);
}

template <int D>
System<D>::System(const Settings& settings, const DecompositionOf<D>& decomposition, int halo_width)
    : Base(decomposition, halo_width, operator_of<D>(settings)),
      f(new_field("right-hand side")),
      exchange(mesh, 1, halo::Corners::without),
      settings_(settings) {
  if (!uses_spare<D>(settings.solver)) r.spare = {};
  paint_states(settings, &Material::conductivity, matrix.conductivity);
  paint_states(settings, &Material::temperature, u);
  halo::Exchange<double, D>(mesh, halo, halo::Corners::with)({matrix.conductivity});
}

template <int D>
double System<D>::update_residual() {
  const Field<double, D> before = f;
  const Field<double, D> after = u;
  exchange({u});
  count_bytes_per_cell(32);
  const Conduction<D> a = matrix;
  const Field<double, D> result = r.current;
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: residual", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const double residual =
            a.row(i, j, k).residual(before(i, j, k), cross_at<double, D>(after, i, j, k));
        result(i, j, k) = residual;
        return Terms<1>{residual * residual};
      })[0]);
}

template <int D>
Audit System<D>::audit(double heat) {
  exchange({u});
  count_bytes_per_cell(32);
  const Conduction<D> a = matrix;
  const Field<double, D> before = f;
  const Field<double, D> after = u;
  const Field<double, D> next = r.current;
  const auto [residual, field, gain, next_square] = sum_over_cells<4>(
      "tealeaf: audit", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const Cross<double, D> v = cross_at<double, D>(after, i, j, k);
        const double inflow = a.row(i, j, k).inflow(v);
        const double change = v.centre - before(i, j, k);
        next(i, j, k) = inflow;
        return Terms<4>{(inflow - change) * (inflow - change), v.centre * v.centre, change,
                        inflow * inflow};
      });
  return {std::sqrt(residual), std::sqrt(field), gain == 0 ? 0 : gain / heat,
          std::sqrt(next_square)};
}

template <int D>
double System<D>::norm(const Field<double, D>& v) const {
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: norm", mesh,
      KOKKOS_LAMBDA(int i, int j, int k) { return Terms<1>{v(i, j, k) * v(i, j, k)}; })[0]);
}

template <int D>
double System<D>::heat() const {
  const Field<double, D> temperature = u;
  return sum_over_cells<1>(
      "tealeaf: heat", mesh,
      KOKKOS_LAMBDA(int i, int j, int k) { return Terms<1>{temperature(i, j, k)}; })[0];
}

template <int D>
void System<D>::scale_u(double factor) const {
  const Field<double, D> temperature = u;
  count_bytes_per_cell(16);
  for_each_cell(
      "tealeaf: scale", mesh.local(),
      KOKKOS_LAMBDA(int i, int j, int k) { temperature(i, j, k) *= factor; });
}

template <int D>
FieldSummary System<D>::summarise() const {
  const Field<double, D> rho = density();
  const Field<double, D> temperature = u;
  const auto [mass, energy, weighted] = sum_over_cells<3>(
      "tealeaf: field summary", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        return Terms<3>{rho(i, j, k), temperature(i, j, k), rho(i, j, k) * temperature(i, j, k)};
      });
  const double volume = settings_.grid.cell_volume();
  return {volume * settings_.grid.count(), volume * mass, volume * energy, volume * weighted};
}

template <int D>
const Field<double, D>& System<D>::density() const {
  paint_states(settings_, &Material::density, f);
  return f;
}

template <int D>
const Field<double, D>& System<D>::specific_energy() {
  next_residual.reset();
  const Field<double, D> rho = density();
  const Field<double, D> temperature = u;
  const Field<double, D> energy = r.current;
  for_each_cell(
      "tealeaf: energy", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        energy(i, j, k) = temperature(i, j, k) / rho(i, j, k);
      });
  return r.current;
}

template class System<2>;
template class System<3>;

}  // namespace miniapp::tealeaf

#include "tealeaf/solvers/system.hpp"

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {
namespace {

template <int D>
void set_initial_state(const System<D>& system) {
  const Materials<D> materials = system.materials;
  const Field<double, D> conductivity = system.matrix.conductivity;
  const Field<double, D> u = system.u;
  for_each_cell(
      "tealeaf: initial state", system.mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        conductivity(i, j, k) = materials(i, j, k).conductivity;
        u(i, j, k) = materials(i, j, k).temperature;
      });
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
System<D>::System(const Settings& settings, const DecompositionOf<D>& decomposition, int halo_width)
    : Base(decomposition, halo_width, operator_of<D>(settings)),
      materials(settings, mesh),
      f(new_field("right-hand side")),
      exchange(mesh, 1, halo::Corners::without),
      cell_volume_(settings.grid.cell_volume()) {
  set_initial_state(*this);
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
  const auto [residual, field, gain, next_residual] = sum_over_cells<4>(
      "tealeaf: audit", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const Cross<double, D> v = cross_at<double, D>(after, i, j, k);
        const double inflow = a.row(i, j, k).inflow(v);
        const double change = v.centre - before(i, j, k);
        next(i, j, k) = inflow;
        return Terms<4>{(inflow - change) * (inflow - change), v.centre * v.centre, change,
                        inflow * inflow};
      });
  return {std::sqrt(residual), std::sqrt(field), gain == 0 ? 0 : gain / heat,
          std::sqrt(next_residual)};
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
  const Materials<D> material = materials;
  const Field<double, D> temperature = u;
  const auto [mass, energy, weighted] = sum_over_cells<3>(
      "tealeaf: field summary", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        const double rho = material(i, j, k).density;
        return Terms<3>{rho, temperature(i, j, k), rho * temperature(i, j, k)};
      });
  return {cell_volume_ * static_cast<double>(mesh.cells().count()), cell_volume_ * mass,
          cell_volume_ * energy, cell_volume_ * weighted};
}

template <int D>
const Field<double, D>& System<D>::density() const {
  const Materials<D> material = materials;
  const Field<double, D> rho = f;
  for_each_cell(
      "tealeaf: density", mesh.local(),
      KOKKOS_LAMBDA(int i, int j, int k) { rho(i, j, k) = material(i, j, k).density; });
  return f;
}

template <int D>
const Field<double, D>& System<D>::specific_energy() const {
  const Materials<D> material = materials;
  const Field<double, D> temperature = u;
  const Field<double, D> energy = r.spare;
  for_each_cell(
      "tealeaf: energy", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        energy(i, j, k) = temperature(i, j, k) / material(i, j, k).density;
      });
  return r.spare;
}

template class System<2>;
template class System<3>;

}  // namespace miniapp::tealeaf

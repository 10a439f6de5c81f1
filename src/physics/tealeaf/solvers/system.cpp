#include "tealeaf/solvers/system.hpp"

#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {
namespace {

void set_initial_state(const System& system) {
  const Materials materials = system.materials;
  const Field<double> conductivity = system.matrix.conductivity;
  const Field<double> u = system.u;
  for_each_cell(
      "tealeaf: initial state", system.mesh.local(), KOKKOS_LAMBDA(int i, int j) {
        conductivity(i, j) = materials(i, j).conductivity;
        u(i, j) = materials(i, j).temperature;
      });
}

Operator operator_of(const Settings& settings) {
  const auto scale = [&](const Spacing& cells) {
    return settings.time_step / (2 * cells.width * cells.width);
  };
  const bool mirrors = settings.solver.mirrors_boundary && settings.solver.method != Method::jacobi;
  return {scale(settings.x), scale(settings.y), mirrors ? 2.0 : 0.0};
}

}  // namespace

System::System(const Settings& settings, const Decomposition& decomposition, int halo_width)
    : mesh(decomposition),
      halo(halo_width),
      materials(settings, mesh),
      matrix{operator_of(settings), new_field("conductivity"), sweep::boundary_of(mesh)},
      u(new_field("temperature")),
      f(new_field("right-hand side")),
      r("residual", mesh, halo),
      exchange(mesh, 1, halo::Corners::without),
      cell_volume_(settings.x.width * settings.y.width) {
  set_initial_state(*this);
  halo::Exchange<double>(mesh, halo, halo::Corners::with)({matrix.conductivity});
}

void System::count_bytes_per_cell(double bytes) const {
  traffic().memory_bytes += bytes * static_cast<double>(mesh.owned().cells());
}

double System::update_residual() {
  const Field<double> before = f;
  const Field<double> after = u;
  exchange({u});
  count_bytes_per_cell(32);
  const Matrix a = matrix;
  const Field<double> result = r.current;
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: residual", mesh, KOKKOS_LAMBDA(int i, int j) {
        const double residual = a.row(i, j).residual(before(i, j), cross_at<double>(after, i, j));
        result(i, j) = residual;
        return Terms<1>{residual * residual};
      })[0]);
}

Audit System::audit(double heat) {
  exchange({u});
  count_bytes_per_cell(32);
  const Matrix a = matrix;
  const Field<double> before = f;
  const Field<double> after = u;
  const Field<double> next = r.current;
  const auto [residual, field, gain, next_residual] = sum_over_cells<4>(
      "tealeaf: audit", mesh, KOKKOS_LAMBDA(int i, int j) {
        const Cross<double> v = cross_at<double>(after, i, j);
        const double inflow = a.row(i, j).inflow(v);
        const double change = v.centre - before(i, j);
        next(i, j) = inflow;
        return Terms<4>{(inflow - change) * (inflow - change), v.centre * v.centre, change,
                        inflow * inflow};
      });
  return {std::sqrt(residual), std::sqrt(field), gain == 0 ? 0 : gain / heat,
          std::sqrt(next_residual)};
}

double System::norm(const Field<double>& v) const {
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: norm", mesh,
      KOKKOS_LAMBDA(int i, int j) { return Terms<1>{v(i, j) * v(i, j)}; })[0]);
}

double System::heat() const {
  const Field<double> temperature = u;
  return sum_over_cells<1>(
      "tealeaf: heat", mesh,
      KOKKOS_LAMBDA(int i, int j) { return Terms<1>{temperature(i, j)}; })[0];
}

void System::scale_u(double factor) const {
  const Field<double> temperature = u;
  count_bytes_per_cell(16);
  for_each_cell(
      "tealeaf: scale", mesh.local(), KOKKOS_LAMBDA(int i, int j) { temperature(i, j) *= factor; });
}

FieldSummary System::summarise() const {
  const Materials material = materials;
  const Field<double> temperature = u;
  const auto [mass, energy, weighted] = sum_over_cells<3>(
      "tealeaf: field summary", mesh, KOKKOS_LAMBDA(int i, int j) {
        const double rho = material(i, j).density;
        return Terms<3>{rho, temperature(i, j), rho * temperature(i, j)};
      });
  return {cell_volume_ * static_cast<double>(box_of(mesh.cells()).cells()), cell_volume_ * mass,
          cell_volume_ * energy, cell_volume_ * weighted};
}

const Field<double>& System::density() const {
  const Materials material = materials;
  const Field<double> rho = f;
  for_each_cell(
      "tealeaf: density", mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { rho(i, j) = material(i, j).density; });
  return f;
}

const Field<double>& System::specific_energy() const {
  const Materials material = materials;
  const Field<double> temperature = u;
  const Field<double> energy = r.spare;
  for_each_cell(
      "tealeaf: energy", mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { energy(i, j) = temperature(i, j) / material(i, j).density; });
  return r.spare;
}

}  // namespace miniapp::tealeaf

#include "physics/tealeaf/system.hpp"

#include "core/log.hpp"
#include "core/reduce.hpp"
#include "core/timers.hpp"

namespace miniapp::tealeaf {
namespace {

/// Decides as TeaLeaf does which cells a state paints.
class Stamp {
public:
  /// The bounds move inwards by a hundredth of a cell, so that a shared edge does not count.
  Stamp(const Shape& shape, const Spacing& x, const Spacing& y)
      : shape_{shape.geometry,
               shape.xmin + x.width / 100,
               shape.xmax - x.width / 100,
               shape.ymin + y.width / 100,
               shape.ymax - y.width / 100,
               shape.radius},
        x_(x),
        y_(y) {}

  [[nodiscard]] KOKKOS_FUNCTION bool covers(Index i, Index j) const {
    const double left = x_.vertex(i);
    const double right = x_.vertex(i + 1);
    const double bottom = y_.vertex(j);
    const double top = y_.vertex(j + 1);
    const double dx = (left + right) / 2 - shape_.xmin;
    const double dy = (bottom + top) / 2 - shape_.ymin;
    switch (shape_.geometry) {
      case Geometry::rectangle:
        return right >= shape_.xmin && left < shape_.xmax && top >= shape_.ymin &&
               bottom < shape_.ymax;
      case Geometry::circle: return math::sqrt(dx * dx + dy * dy) <= shape_.radius;
      case Geometry::point: return left == shape_.xmin && bottom == shape_.ymin;
      default: return true;
    }
  }

private:
  Shape shape_;
  Spacing x_;
  Spacing y_;
};

void paint(const State& state, const Settings& settings, const System& system) {
  const Stamp stamp(state.shape, settings.x, settings.y);
  const Box owned = system.mesh.owned();
  const double rho = state.density;
  const double temperature = rho * state.energy;
  const double c = settings.inverts_density ? rho : 1 / rho;
  const Field<double> density = system.density;
  const Field<double> conductivity = system.matrix.conductivity;
  const Field<double> u = system.u;
  const double painted = max_over_cells(
      "tealeaf: paint", system.mesh, KOKKOS_LAMBDA(int i, int j) {
        if (!stamp.covers(owned.x0 + i, owned.y0 + j)) return 0.0;
        density(i, j) = rho;
        conductivity(i, j) = c;
        u(i, j) = temperature;
        return 1.0;
      });
  if (painted == 0) log::warn(state.origin.say("this state paints no cell"));
}

Operator operator_of(const Settings& settings) {
  const auto scale = [&](const Spacing& cells) {
    return settings.time_step / (2 * cells.width * cells.width);
  };
  const bool mirrors = settings.solver.mirrors_walls && settings.solver.method != Method::jacobi;
  return {scale(settings.x), scale(settings.y), mirrors ? 2.0 : 0.0};
}

template <bool Stores>
double residual_of(System& system, const Field<double>& f, const Field<double>& v) {
  system.exchange({v});
  system.count_bytes_per_cell(Stores ? 32 : 24);
  const Matrix a = system.matrix;
  const Field<double> r = system.r.current;
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: residual", system.mesh, KOKKOS_LAMBDA(int i, int j) {
        const double residual = a.row(i, j).residual(f(i, j), cross_at<double>(v, i, j));
        if (Stores) r(i, j) = residual;
        return Terms<1>{residual * residual};
      })[0]);
}

}  // namespace

System::System(const Settings& settings, const Decomposition& decomposition, int halo_width)
    : mesh(decomposition),
      halo(halo_width),
      density(new_field("density")),
      matrix{operator_of(settings), new_field("conductivity"), sweep::walls_of(mesh)},
      u(new_field("temperature")),
      r("residual", mesh, halo),
      exchange(mesh, 1, halo::Corners::without),
      cell_volume_(settings.x.width * settings.y.width) {
  for (const State& state : settings.states) paint(state, settings, *this);
  halo::Exchange<double>(mesh, halo, halo::Corners::with)({matrix.conductivity});
}

void System::count_bytes_per_cell(double bytes) const {
  traffic().memory_bytes += bytes * static_cast<double>(mesh.owned().cells());
}

double System::update_residual(const Field<double>& f, const Field<double>& v) {
  return residual_of<true>(*this, f, v);
}

double System::residual_norm(const Field<double>& f, const Field<double>& v) {
  return residual_of<false>(*this, f, v);
}

double System::norm(const Field<double>& v) const {
  return std::sqrt(sum_over_cells<1>(
      "tealeaf: norm", mesh,
      KOKKOS_LAMBDA(int i, int j) { return Terms<1>{v(i, j) * v(i, j)}; })[0]);
}

FieldSummary System::summarise() const {
  const Field<double> rho = density;
  const Field<double> temperature = u;
  const auto [mass, energy, weighted] = sum_over_cells<3>(
      "tealeaf: field summary", mesh, KOKKOS_LAMBDA(int i, int j) {
        return Terms<3>{rho(i, j), temperature(i, j), rho(i, j) * temperature(i, j)};
      });
  return {cell_volume_ * static_cast<double>(box_of(mesh.cells()).cells()), cell_volume_ * mass,
          cell_volume_ * energy, cell_volume_ * weighted};
}

const Field<double>& System::specific_energy() const {
  const Field<double> rho = density;
  const Field<double> temperature = u;
  const Field<double> energy = r.spare;
  for_each_cell(
      "tealeaf: energy", mesh.local(),
      KOKKOS_LAMBDA(int i, int j) { energy(i, j) = temperature(i, j) / rho(i, j); });
  return r.spare;
}

}  // namespace miniapp::tealeaf

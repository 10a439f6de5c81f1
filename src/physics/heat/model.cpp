#include "heat/model.hpp"

#include <cmath>

#include <miniapp/plugin.hpp>

namespace miniapp::heat {
namespace {

template <int D>
void paint(const Distribution::Patch& patch, const Field<double, D>& field) {
  const Box3 owned = to_3d(field.owned());
  const Box3 cells = patch.region.box().clipped_to(owned).relative_to(owned);
  for_each_cell(
      "heat: paint", from_3d<D>(cells), KOKKOS_LAMBDA(int i, int j, int k) {
        if (patch.region.covers(owned.x0 + i, owned.y0 + j, owned.z0 + k)) {
          field(i, j, k) = patch.value;
        }
      });
}

template <int D>
void load(const Distribution& distribution, const Field<double, D>& field,
          const DecompositionOf<D>& mesh) {
  if (distribution.file) {
    distribution.file->read_into(field, mesh);
  } else {
    field.fill(distribution.uniform);
  }
  for (const Distribution::Patch& patch : distribution.patches) paint(patch, field);
}

/// Sets y′ = y + factor · x.
template <int D>
void add_multiple(const Field<double, D>& y, double factor, const Field<double, D>& x) {
  for_each_cell(
      "heat: add", y.owned().relative_to(y.owned()),
      KOKKOS_LAMBDA(int i, int j, int k) { y(i, j, k) += factor * x(i, j, k); });
}

/// Turns the density into m = ρc / Δt.
template <int D>
void make_inertia(const Field<double, D>& density, const Field<double, D>& specific_heat,
                  double step) {
  for_each_cell(
      "heat: inertia", density.owned().relative_to(density.owned()),
      KOKKOS_LAMBDA(int i, int j, int k) { density(i, j, k) *= specific_heat(i, j, k) / step; });
}

/// Sets f = m T + source.
template <int D>
void make_right_hand_side(const Field<double, D>& f, const Field<double, D>& inertia,
                          const Field<double, D>& temperature, const Field<double, D>& source,
                          bool has_source) {
  for_each_cell(
      "heat: right-hand side", f.owned().relative_to(f.owned()),
      KOKKOS_LAMBDA(int i, int j, int k) {
        f(i, j, k) = inertia(i, j, k) * temperature(i, j, k) + (has_source ? source(i, j, k) : 0);
      });
}

/// Returns Σ w and Σ |w|.
template <int D>
Terms<2> sums_of(const Field<double, D>& w, const DecompositionOf<D>& mesh) {
  return sum_over_cells<2>(
      "heat: sum", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        return Terms<2>{w(i, j, k), math::fabs(w(i, j, k))};
      });
}

/// Returns Σ w (T − base).
template <int D>
double weighted_sum(const Field<double, D>& w, const Field<double, D>& temperature, double base,
                    const DecompositionOf<D>& mesh) {
  return sum_over_cells<1>(
      "heat: weighted sum", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        return Terms<1>{w(i, j, k) * (temperature(i, j, k) - base)};
      })[0];
}

/// Counts the cells that have a source, but no way to lose its heat.
template <int D>
double count_trapped(const Field<double, D>& source, const Field<double, D>& ways_out,
                     const DecompositionOf<D>& mesh) {
  return sum_over_cells<1>(
      "heat: trapped sources", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        return Terms<1>{source(i, j, k) != 0 && ways_out(i, j, k) == 0 ? 1.0 : 0.0};
      })[0];
}

/// Returns the greatest value if the sign is 1, and the least if it is −1.
template <int D>
double extreme_of(const Field<double, D>& v, double sign, const DecompositionOf<D>& mesh) {
  return sign * max_over_cells(
                    "heat: extreme", mesh,
                    KOKKOS_LAMBDA(int i, int j, int k) { return sign * v(i, j, k); });
}

bool has_cooling(const Case& problem) { return !problem[Quantity::cooling].is_zero(); }

bool holds_source(const Case& problem) {
  return !problem.clock.is_steady && (has_cooling(problem) || !problem[Quantity::source].is_zero());
}

solve::Method method_of(const Case& problem) {
  switch (problem.preconditioner) {
    case Preconditioner::multigrid: return solve::Method::multigrid;
    case Preconditioner::diagonal: return solve::Method::diagonal;
    default: return solve::Method::cg;
  }
}

solve::Boundary boundary_of(const Side& side) {
  switch (side.kind) {
    case Side::Kind::temperature: return solve::Boundary::value(side.value);
    case Side::Kind::transfer: return solve::Boundary::robin(side.value, side.ambient);
    default: return solve::Boundary::flux(side.value);
  }
}

}  // namespace

template <int D>
double Model<D>::bytes_per_cell(const Case& problem) {
  const int fields = 2 + (problem.clock.is_steady ? 0 : 1) + (holds_source(problem) ? 1 : 0);
  return fields * static_cast<double>(sizeof(double)) +
         solve::Solver<D>::bytes_per_cell(from_3d<D>(problem.grid.cells), problem.grid.widths<D>(),
                                          method_of(problem));
}

template <int D>
Model<D>::Model(const Case& problem, const DecompositionOf<D>& mesh)
    : case_(problem),
      mesh_(mesh),
      temperature_("temperature", mesh, halo),
      f_("right-hand side", mesh, 0) {
  if (!problem.clock.is_steady) inertia_ = Values("inertia", mesh, 0);
  if (holds_source(problem)) source_ = Values("source", mesh, 0);
  if (problem.clock.is_steady) refuse_trapped_sources();
  assemble(problem.clock.step_from(0).length);
  load(problem[Quantity::temperature], temperature_, mesh_);
  if (problem.clock.is_steady) refuse_net_heating();
}

template <int D>
void Model<D>::assemble(double step_length) {
  step_length_ = step_length;
  solver_.reset();
  const bool is_steady = case_.clock.is_steady;
  if (!is_steady) {
    load(case_[Quantity::density], inertia_, mesh_);
    load(case_[Quantity::specific_heat], f_, mesh_);
    make_inertia(inertia_, f_, step_length);
  }
  if (has_cooling(case_)) {
    // A steady state is assembled only once, before it has a temperature.
    const Values& a = is_steady ? temperature_ : source_;
    load(case_[Quantity::cooling], a, mesh_);
    if (!is_steady) add_multiple(a, 1, inertia_);
    build_solver(&a);
  } else {
    build_solver(is_steady ? nullptr : &inertia_);
  }

  if (!is_steady && !holds_source(case_)) return;
  const Values& source = is_steady ? f_ : source_;
  load(case_[Quantity::source], source, mesh_);
  if (!has_cooling(case_)) return;
  const Values& cooling = is_steady ? temperature_ : f_;
  load(case_[Quantity::cooling], cooling, mesh_);
  add_multiple(source, case_.ambient, cooling);
}

template <int D>
void Model<D>::build_solver(const Values* a) {
  solve::Problem<D> problem{.spacing = case_.grid.widths<D>(), .a = 0.0, .k = 0.0};
  if (a != nullptr) problem.a = *a;
  const Distribution& conductivity = case_[Quantity::conductivity];
  if (conductivity.is_uniform()) {
    problem.k = conductivity.uniform;
  } else {
    load_conductivity();
    problem.k = f_;
  }
  for (int side = 0; side < 2 * D; ++side) {
    problem.boundaries[side / 2][side % 2] = boundary_of(case_.sides.at(side));
  }
  const Timed timed("solver set-up");
  solver_ =
      std::make_unique<solve::Solver<D>>(mesh_, problem,
                                         solve::Options{.method = method_of(case_),
                                                        .tolerance = case_.tolerance,
                                                        .max_iterations = case_.max_iterations});
}

template <int D>
void Model<D>::refuse_trapped_sources() const {
  if (case_[Quantity::source].is_zero()) return;
  load(case_[Quantity::conductivity], temperature_, mesh_);
  load(case_[Quantity::cooling], f_, mesh_);
  add_multiple(temperature_, 1, f_);
  load(case_[Quantity::source], f_, mesh_);
  const double count = count_trapped(f_, temperature_, mesh_);
  if (count == 0) return;
  throw InputError(case_.steady_origin,
                   fmt::format("there is no steady state: {:.0f} cell(s) have a source, but "
                               "neither conductivity nor cooling",
                               count));
}

/// If nothing ties the temperature to a given one, the heat that enters must add up to nothing.
template <int D>
void Model<D>::refuse_net_heating() {
  if (!solver_->is_singular()) return;
  const double volume = case_.grid.cell_volume();
  const auto [sum, magnitude] = sums_of(f_, mesh_);
  double net = volume * sum;
  double gross = volume * magnitude;
  for (const double flow : boundary_flows()) {
    net += flow;
    gross += std::abs(flow);
  }
  // This leaves room for sources that were saved in single precision.
  constexpr double allowance = 1e-6;
  if (std::abs(net) <= allowance * gross) return;
  throw InputError(case_.steady_origin,
                   fmt::format("there is no steady state: the sources and fluxes add up to {:.6g}, "
                               "and no temperature, transfer or cooling balances them",
                               net));
}

template <int D>
solve::Result Model<D>::step(double length) {
  if (length != step_length_) assemble(length);
  if (!case_.clock.is_steady) {
    make_right_hand_side(f_, inertia_, temperature_, source_, holds_source(case_));
  }
  return solver_->solve(temperature_, f_);
}

template <int D>
std::vector<double> Model<D>::boundary_flows() {
  std::vector<double> flows;
  for (const auto& [low, high] : solver_->boundary_flows(temperature_)) {
    flows.insert(flows.end(), {low, high});
  }
  return flows;
}

template <int D>
Totals Model<D>::totals() const {
  const double volume = case_.grid.cell_volume();
  Totals totals{};
  totals.least_temperature = extreme_of(temperature_, -1, mesh_);
  totals.greatest_temperature = extreme_of(temperature_, 1, mesh_);
  totals.mean_temperature = sums_of(temperature_, mesh_)[0] / case_.grid.count();
  load(case_[Quantity::source], f_, mesh_);
  const auto [net, gross] = sums_of(f_, mesh_);
  totals.generated = volume * net;
  totals.gross_generated = volume * gross;
  load(case_[Quantity::cooling], f_, mesh_);
  totals.cooled = volume * weighted_sum(f_, temperature_, case_.ambient, mesh_);
  if (case_.clock.is_steady) return totals;
  // The density is loaded anew, so that the sum does not depend on the length of the last step.
  load(case_[Quantity::density], inertia_, mesh_);
  load(case_[Quantity::specific_heat], f_, mesh_);
  make_inertia(inertia_, f_, 1);
  totals.stored = volume * weighted_sum(inertia_, temperature_, 0, mesh_);
  return totals;
}

template <int D>
void Model<D>::load_conductivity() const {
  load(case_[Quantity::conductivity], f_, mesh_);
}

template class Model<2>;
template class Model<3>;

}  // namespace miniapp::heat

#include "miniapp/detail/solve/problem/discretisation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/halo/exchange.hpp"

namespace miniapp::solve {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

KOKKOS_INLINE_FUNCTION bool is_valid_coefficient(double value) {
  return value >= 0 && value <= std::numeric_limits<double>::max();
}

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError({}, "the solver's " + rule);
}

template <int D>
void check_coefficient(const char* name, const Coefficient<double, D>& values,
                       const DecompositionOf<D>& mesh) {
  const std::string rule = fmt::format("coefficient {} must be finite and not negative", name);
  if (values.is_constant()) {
    return require(is_valid_coefficient(values.constant),
                   fmt::format("{}, but is {}", rule, values.constant));
  }
  require_field(name, values.field, mesh, 0);
  const double faults = sum_over_cells<1>(
      "solve: check", mesh, KOKKOS_LAMBDA(int i, int j, int k) {
        return Terms<1>{is_valid_coefficient(values.field(i, j, k)) ? 0.0 : 1.0};
      })[0];
  require(faults == 0, fmt::format("{}, which {:.0f} cell(s) are not", rule, faults));
}

template <int D>
Masses<double, D> copy_of(const Coefficient<double, D>& values, const DecompositionOf<D>& mesh) {
  if (values.is_constant()) return {values.constant, mesh};
  const Field<double, D> copy("coefficient a", mesh, 0);
  for_each_cell(
      "solve: copy", mesh.local(),
      KOKKOS_LAMBDA(int i, int j, int k) { copy(i, j, k) = values.field(i, j, k); });
  return Masses<double, D>(copy);
}

/// Returns 2 / Δ². Along a periodic axis of one cell, a cell's only neighbour is itself.
template <int D>
std::array<double, D> scales_of(const DecompositionOf<D>& mesh, const Problem<D>& problem) {
  std::array<double, D> scales{};
  for (int axis = 0; axis < D; ++axis) {
    if (mesh.periodic[axis] && mesh.cells()[axis] == 1) continue;
    scales[axis] = 2 / (problem.spacing[axis] * problem.spacing[axis]);
  }
  return scales;
}

}  // namespace

template <int D>
void require_field(const char* role, const Field<double, D>& field, const DecompositionOf<D>& mesh,
                   int halo) {
  if (field.origin() == nullptr || field.owned() != mesh.owned()) {
    throw std::invalid_argument(fmt::format("the solver's {} is not a field of its mesh", role));
  }
  if (field.halo() < halo) {
    throw std::invalid_argument(
        fmt::format("the solver's {}, the field '{}', needs a halo", role, field.name()));
  }
}

template <int D>
void check(const DecompositionOf<D>& mesh, const Problem<D>& problem, const Options& options) {
  require(options.tolerance >= 0 && options.absolute_tolerance >= 0,
          "tolerances must not be negative");
  require(options.max_iterations >= 1, "limit of iterations must be at least 1");
  for (int axis = 0; axis < D; ++axis) {
    const char name = "xyz"[axis];
    const double spacing = problem.spacing[axis];
    require(spacing > 0 && std::isnormal(spacing * spacing),
            fmt::format("spacing along {} must lie between 1e-150 and 1e150, but is {}", name,
                        spacing));
    for (const Boundary& boundary : problem.boundaries[axis]) {
      require(is_valid_coefficient(boundary.transfer),
              fmt::format(
                  "transfer coefficients must be finite and not negative, but one along {} is {}",
                  name, boundary.transfer));
      require(!mesh.periodic[axis] || boundary.kind == Boundary::Kind::flux,
              fmt::format("mesh is periodic along {}, and has no boundary there for a condition",
                          name));
    }
  }
  check_coefficient("a", problem.a, mesh);
  check_coefficient("k", problem.k, mesh);
}

template <int D>
Geometry<D> geometry_of(const Problem<D>& problem) {
  const auto transfer = [&](int side) {
    const Boundary& boundary = problem.boundaries[side / 2][side % 2];
    if (boundary.kind == Boundary::Kind::value) return infinite;
    return boundary.kind == Boundary::Kind::robin ? boundary.transfer : 0.0;
  };
  const auto film = [&](int side) {
    return transfer(side) > 0 ? problem.spacing[side / 2] / transfer(side) : 0;
  };
  const auto resistivity = [&](int side) {
    return transfer(side) > 0 ? 2 / (transfer(side) * problem.spacing[side / 2]) : infinite;
  };
  return {problem.spacing, on_sides<double, D>(film), on_sides<double, D>(resistivity)};
}

template <int D>
UniformWeights<double, D> uniform_matrix(const DecompositionOf<D>& mesh,
                                         const Problem<D>& problem) {
  const double resistivity = problem.k.constant > 0 ? 1 / problem.k.constant : infinite;
  const std::array<double, D> scales = scales_of(mesh, problem);
  const Sides<double, D> outside = geometry_of(problem).beyond;
  std::array<double, D> inner{};
  for (int axis = 0; axis < D; ++axis) inner[axis] = scales[axis] / (2 * resistivity);
  return {copy_of(problem.a, mesh), inner, on_sides<double, D>([&](int side) {
            return scales[side / 2] / (resistivity + outside[side]);
          }),
          Domain<D>(mesh)};
}

template <int D>
HarmonicWeights<double, D> harmonic_matrix(const DecompositionOf<D>& mesh,
                                           const Problem<D>& problem) {
  const Field<double, D> conductivity = problem.k.field;
  const Field<double, D> resistivity("resistivity", mesh, 1);
  for_each_cell(
      "solve: resistivity", mesh.local(), KOKKOS_LAMBDA(int i, int j, int k) {
        resistivity(i, j, k) = 1 / math::fabs(conductivity(i, j, k));
      });
  halo::Exchange<double, D>(mesh, 1, halo::Corners::without)({resistivity});
  fill_beyond_boundaries(resistivity, mesh, geometry_of(problem).beyond);
  return {copy_of(problem.a, mesh), scales_of(mesh, problem), resistivity};
}

template void require_field(const char*, const Field<double>&, const Decomposition&, int);
template void require_field(const char*, const Field3<double>&, const Decomposition3&, int);
template void check(const Decomposition&, const Problem<2>&, const Options&);
template void check(const Decomposition3&, const Problem<3>&, const Options&);
template Geometry<2> geometry_of(const Problem<2>&);
template Geometry<3> geometry_of(const Problem<3>&);
template UniformWeights<double, 2> uniform_matrix(const Decomposition&, const Problem<2>&);
template UniformWeights<double, 3> uniform_matrix(const Decomposition3&, const Problem<3>&);
template HarmonicWeights<double, 2> harmonic_matrix(const Decomposition&, const Problem<2>&);
template HarmonicWeights<double, 3> harmonic_matrix(const Decomposition3&, const Problem<3>&);

}  // namespace miniapp::solve

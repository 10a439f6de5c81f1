#include "miniapp/detail/solve/solver.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "miniapp/detail/core/runtime/error.hpp"
#include "solve/fields.hpp"
#include "support/meshes.hpp"

namespace miniapp::solve {
namespace {

using test::distance, test::field_of, test::noise, test::OfCell, test::shared_mesh;
using testing::HasSubstr, testing::ThrowsMessage;
using Point = std::array<double, 3>;
using OfPoint = std::function<double(Point)>;

enum class Condition { value, flux, robin, periodic };

/// Returns ∂g/∂x along an axis, to about 10⁻⁷.
double derivative(const OfPoint& g, int axis, Point at) {
  constexpr double step = 1e-4;
  Point before = at;
  before[axis] -= step;
  at[axis] += step;
  return (g(at) - g(before)) / (2 * step);
}

/// Returns the largest error of a manufactured solution on the box from 1 to 2 along each axis.
template <int D>
double manufactured_error(Index side, Condition condition, bool has_mass) {
  constexpr double wave = 2 * std::numbers::pi;
  const OfPoint exact = [](Point p) {
    return std::sin(wave * p[0] + 1) * std::cos(wave * p[1] - 2) * std::cos(wave * p[2] + 0.5);
  };
  const OfPoint k = [](Point p) { return 2 + std::sin(wave * (p[0] + p[1] - p[2])); };
  const OfPoint a = [&](Point p) { return has_mass ? 30 * k(p) : 0; };
  const auto flux = [&](int axis) -> OfPoint {
    return [&, axis](Point p) { return k(p) * derivative(exact, axis, p); };
  };
  const OfPoint f = [&](Point p) {
    double sum = a(p) * exact(p);
    for (int axis = 0; axis < D; ++axis) sum -= derivative(flux(axis), axis, p);
    return sum;
  };

  const Extent3 cells{side, side + side / 4, side - side / 4};
  const bool wraps = condition == Condition::periodic;
  const auto mesh =
      shared_mesh<D>(from_3d<D>(cells), from_3d<D>(Periodicity3{wraps, wraps, wraps}));
  const auto in_cells = [&](const OfPoint& g) -> OfCell {
    const auto at = [&](Index cell, int axis) {
      return axis < D ? 1 + (static_cast<double>(cell) + 0.5) / static_cast<double>(cells[axis])
                      : 0;
    };
    return [=](Index x, Index y, Index z) { return g({at(x, 0), at(y, 1), at(z, 2)}); };
  };
  Problem<D> problem{.a = field_of(mesh, in_cells(a)), .k = field_of(mesh, in_cells(k))};
  for (int axis = 0; axis < D; ++axis) {
    problem.spacing[axis] = 1 / static_cast<double>(cells[axis]);
    problem.origin[axis] = 1;
    for (int end = 0; end < 2 && !wraps; ++end) {
      const auto mix = [&, axis, end](double of_u, double of_inflow) {
        return [=](double x, double y, double z) {
          return of_u * exact({x, y, z}) + of_inflow * (2 * end - 1) * flux(axis)({x, y, z});
        };
      };
      problem.boundaries[axis][end] = condition == Condition::value ? Boundary::value(mix(1, 0))
                                      : condition == Condition::flux
                                          ? Boundary::flux(mix(0, 1))
                                          : Boundary::robin(5, mix(1, 0.2));
    }
  }
  const Field<double, D> u("u", mesh, 1);
  Solver<D> solver(mesh, problem);
  EXPECT_EQ(solver.is_singular(), !has_mass && (wraps || condition == Condition::flux));
  const Result result = solver.solve(u, field_of(mesh, in_cells(f)));
  EXPECT_TRUE(result.convergence.converged);
  EXPECT_LE(result.convergence.passes, 16);
  EXPECT_LT(result.convergence.relative(result.residual), 1.1e-10);
  // The exact solution has the mean of the guess, zero.
  return distance(u, in_cells(exact), mesh);
}

class Manufactured : public testing::TestWithParam<std::tuple<Condition, bool>> {};

TEST_P(Manufactured, ConvergesAtSecondOrder) {
  const auto [condition, has_mass] = GetParam();
  const auto order = [&](auto* error, Index side) {
    return std::log2(error(side, condition, has_mass) / error(2 * side, condition, has_mass));
  };
  EXPECT_NEAR(order(&manufactured_error<2>, 40), 2, 0.1);
  EXPECT_NEAR(order(&manufactured_error<3>, 20), 2, 0.2);
}

INSTANTIATE_TEST_SUITE_P(Solver, Manufactured,
                         testing::Combine(testing::Values(Condition::value, Condition::flux,
                                                          Condition::robin, Condition::periodic),
                                          testing::Bool()));

/// Solves a rough problem with a condition of each kind.
template <int D>
Field<double, D> rough_solution(const DecompositionOf<D>& mesh, const Options& options,
                                bool is_uniform) {
  Problem<D> problem{.a = is_uniform ? 0.01 : 0.0, .k = 3.0};
  const OfCell k = [](Index x, Index y, Index z) { return 0.1 + noise(x, y, z); };
  if (!is_uniform) problem.k = field_of(mesh, k);
  const std::array conditions{Boundary::value(1), Boundary::flux(0.5), Boundary::robin(0.3, -2)};
  for (int axis = 0; axis < D; ++axis) {
    problem.spacing[axis] = axis == 1 && is_uniform ? 3.5 : 1;
    if (!mesh.periodic[axis])
      problem.boundaries[axis] = {conditions[axis], conditions[(axis + 1) % 3]};
  }
  const Field<double, D> u("u", mesh, 1);
  const Result result = Solver<D>(mesh, problem, options).solve(u, field_of(mesh, noise));
  EXPECT_TRUE(result.convergence.converged);
  EXPECT_LE(result.convergence.relative(result.residual), 2 * options.tolerance);
  if (options.method == Method::multigrid) {
    EXPECT_LE(result.convergence.passes, 22);
  }
  return u;
}

template <int D>
void expect_same_bits(const ExtentOf<D>& cells, PeriodicityOf<D> periodic) {
  SCOPED_TRACE(testing::Message() << cells.x << " x " << cells.y << ", " << cells.count());
  auto mesh = test::with_loopback(shared_mesh<D>(cells, periodic, true));
  mesh.options.poison_ghosts = true;
  for (const bool is_uniform : {false, true}) {
    const auto whole = rough_solution(test::whole_mesh<D>(cells, periodic, true), {}, is_uniform);
    EXPECT_EQ(distance(rough_solution(mesh, {}, is_uniform), test::values_of(whole), mesh), 0);
  }
}

TEST(Solver, GivesTheSameBitsOnAnyRanks) {
  expect_same_bits<2>({131, 117}, {});
  expect_same_bits<2>({101, 75}, {true, true});
  expect_same_bits<2>({3, 400}, {true, false});
  expect_same_bits<2>({1, 1}, {});
  expect_same_bits<3>({45, 37, 35}, {});
  expect_same_bits<3>({27, 29, 21}, {true, false, true});
  expect_same_bits<3>({40, 1, 33}, {false, true, false});
  expect_same_bits<3>({2, 3, 5}, {true, true, false});
}

TEST(Solver, MethodsAgree) {
  const Extent3 cells{13, 9, 11};
  const auto mesh = shared_mesh<3>(cells, {false, true, false});
  const OfCell expected =
      test::values_of(rough_solution(test::whole_mesh<3>(cells, mesh.periodic), {}, false));
  for (const Method method : {Method::cg, Method::diagonal}) {
    EXPECT_LT(distance(rough_solution(mesh, {.method = method}, false), expected, mesh), 1e-6);
  }
}

TEST(Solver, LayersConductInSeries) {
  const auto mesh = shared_mesh<3>({20, 6, 5});
  const OfCell k = [](Index x, Index, Index) { return x < 7 ? 1e3 : 1e-3; };
  Problem<3> problem{.spacing = {0.5, 1, 2}, .k = field_of(mesh, k)};
  problem.boundaries[0] = {Boundary::robin(0.002, 0), Boundary::value(0)};
  Solver<3> solver(mesh, problem, {.tolerance = 1e-13});
  solver.set_boundary_data(0, 0, 10);
  const Field3<double> u("u", mesh, 1);
  solver.solve(u, {"f", mesh, 0});
  const double flow = 6 * 10 * 10 / (1 / 0.002 + 3.5 / 1e3 + 6.5 / 1e-3);
  const auto flows = solver.boundary_flows(u);
  EXPECT_NEAR(flows[0][0], flow, 1e-9 * flow);
  EXPECT_NEAR(flows[0][1], -flow, 1e-9 * flow);
  EXPECT_EQ(flows[1][0], 0);
}

TEST(Solver, BalancesASingularProblemAndKeepsTheMean) {
  const auto mesh = shared_mesh<2>({30, 20});
  const OfCell guess = [](Index x, Index, Index) { return static_cast<double>(x); };
  const Field<double> u = field_of(mesh, guess, 1);
  const Result result =
      Solver<2>(mesh, {.spacing = {1, 1}}).solve(u, field_of(mesh, [](Index, Index, Index) {
                                                   return 3.0;
                                                 }));
  EXPECT_NEAR(result.imbalance, 3, 1e-12);
  EXPECT_LT(distance(
                u, [](Index, Index, Index) { return 14.5; }, mesh),
            1e-8);
}

TEST(Solver, LeavesCellsWithoutAnEquationAlone) {
  const auto mesh = shared_mesh<3>({24, 20, 16});
  const auto is_hole = [](Index x, Index y, Index z) { return x > 4 && x < 17 && y > 2 && z < 9; };
  const OfCell k = [&](Index x, Index y, Index z) { return is_hole(x, y, z) ? 0 : 1; };
  Problem<3> problem{.spacing = {1, 1, 1}, .k = field_of(mesh, k)};
  problem.boundaries[2][0] = Boundary::value(2);
  const Field3<double> u = field_of(mesh, noise, 1);
  EXPECT_TRUE(Solver<3>(mesh, problem).solve(u, {"f", mesh, 0}).convergence.converged);
  const OfCell expected = [&](Index x, Index y, Index z) {
    return is_hole(x, y, z) ? noise(x, y, z) : 2;
  };
  EXPECT_LT(distance(u, expected, mesh), 1e-7);
}

TEST(Solver, WorksInAnyUnits) {
  const auto mesh = shared_mesh<3>({20, 20, 20});
  const auto iterations = [&](double length, double conductivity, double source) {
    const OfCell k = [&](Index x, Index y, Index z) { return conductivity * (1 + noise(x, y, z)); };
    Problem<3> problem{.spacing = {length, length, length}, .k = field_of(mesh, k)};
    problem.boundaries[1][1] = Boundary::robin(conductivity / length, 0);
    const OfCell f = [&](Index x, Index y, Index z) { return source * noise(z, x, y); };
    return Solver<3>(mesh, problem).solve({"u", mesh, 1}, field_of(mesh, f)).convergence.passes;
  };
  const Index plain = iterations(1, 1, 1);
  EXPECT_EQ(iterations(1e-12, 1e30, 1e-60), plain);
  EXPECT_EQ(iterations(1e15, 1e-30, 1e60), plain);
  EXPECT_EQ(iterations(1, 1, 1e-200), plain);
  EXPECT_EQ(iterations(1, 1, 1e200), plain);
}

TEST(Solver, StopsAtItsLimits) {
  const auto mesh = shared_mesh<2>({40, 40});
  const Problem<2> problem{.spacing = {1, 1}, .a = 1e-3};
  const Field<double> u("u", mesh, 1);
  const auto course = [&](const Options& options, const OfCell& f) {
    return Solver<2>(mesh, problem, options).solve(u, field_of(mesh, f)).convergence;
  };
  const Convergence cut_short = course({.max_iterations = 2}, noise);
  EXPECT_FALSE(cut_short.converged);
  EXPECT_EQ(cut_short.passes, 2);
  const Convergence near_enough = course({.absolute_tolerance = 2 * cut_short.error()}, noise);
  EXPECT_TRUE(near_enough.converged);
  EXPECT_EQ(near_enough.passes, 0);
  EXPECT_FALSE(course({}, [](Index, Index, Index) { return std::nan(""); }).converged);
}

TEST(Solver, NamesWhatIsWrongWithAProblem) {
  const auto mesh = shared_mesh<2>({8, 8}, {false, true});
  const auto expect_refusal = [&](const Problem<2>& problem, const char* words) {
    EXPECT_THAT([&] { const Solver<2> solver(mesh, problem); },
                ThrowsMessage<Error>(HasSubstr(words)));
  };
  const OfCell one_nan = [](Index x, Index y, Index) { return x + y == 14 ? std::nan("") : 1; };
  expect_refusal({.spacing = {1, 1}, .k = field_of(mesh, one_nan)}, "1 cell(s)");
  expect_refusal({.spacing = {1, 1}, .a = -1.0}, "coefficient a");
  expect_refusal({.spacing = {1, 0}}, "spacing along y");
  const auto with = [](int axis, const Boundary& boundary) {
    Problem<2> problem{.spacing = {1, 1}};
    problem.boundaries[axis][1] = boundary;
    return problem;
  };
  expect_refusal(with(0, Boundary::robin(-1, 0)), "transfer");
  expect_refusal(with(0, Boundary::value(HUGE_VAL)), "high boundary along x");
  expect_refusal(with(1, Boundary::value(0)), "periodic along y");
  Solver<2> solver(mesh, {.spacing = {1, 1}});
  EXPECT_THAT(
      [&] {
        solver.solve({"u", mesh, 0}, {"f", mesh, 0});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("needs a halo")));
}

}  // namespace
}  // namespace miniapp::solve

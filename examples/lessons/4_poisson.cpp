// Lesson 4: −∇²u = 1 in the unit cube, with u = 0 on its faces.

#include <miniapp/plugin.hpp>
#include <miniapp/solve.hpp>

namespace lessons {
using namespace miniapp;

struct Poisson : solve::SteadyState {
  Poisson(const Parameters& /*keys*/, Decomposition3 cube) : mesh(std::move(cube)) {}

  void solve() override {
    const auto [nx, ny, nz] = mesh.cells();
    solve::Problem<3> problem{.spacing = {1.0 / nx, 1.0 / ny, 1.0 / nz}, .a = 0.0, .k = 1.0};
    for (auto& ends : problem.boundaries) ends.fill(solve::Boundary::value(0));
    const Field3<double> f("f", mesh, 0);
    f.fill(1);
    course = solve::Solver<3>(mesh, problem).solve(u, f).convergence;
    if (!course.converged) throw RunError("the solve has not converged");
  }
  std::vector<Variable> variables() override {
    const auto axis = [](auto name, Index n) { return Axis::uniform(name, "m", n, 0, 1.0 / n); };
    const auto [nx, ny, nz] = mesh.cells();
    return {{"u", "V", "Potential", {axis("z", nz), axis("y", ny), axis("x", nx)}, u.slab()}};
  }
  Results conclude() override { return {.values = {{"iterations", course.passes}}}; }

  Decomposition3 mesh;
  Field3<double> u{"u", mesh, 1};
  solve::Convergence course;
};

const Registration poisson_registration({
    .name = "poisson",
    .summary = "Lesson 4: Poisson's equation with multigrid",
    .schema = {Key::integer("mesh.cells", "Cells").list_of(3).at_least(1).at_most(longest_side)},
    .plan3 =
        [](const Parameters& keys, const Communicator& /*comm*/) {
          return Plan3{.cells = keys.extent<3>("mesh.cells"), .halo = 2, .bytes_per_cell = 52};
        },
    .create3 = std::make_unique<Poisson, const Parameters&, const Decomposition3&>,
});

}  // namespace lessons

#include <gtest/gtest.h>

#include "miniapp/detail/halo/exchange.hpp"
#include "miniapp/detail/solve/cg/one_pass_cg.hpp"
#include "miniapp/detail/solve/multigrid/multigrid.hpp"
#include "solve/fields.hpp"
#include "support/meshes.hpp"

namespace miniapp::solve {
namespace {

enum class Way { plain, diagonal, multigrid };

double conductivity_at(Index x, Index y, Index z) { return 0.1 + 5 * test::noise(y, z, x); }

/// Returns A v for the noise v, from the matrix's definition.
template <int D>
test::OfCell product_with_noise(const ExtentOf<D>& cells, const std::array<double, 3>& scales) {
  return [=](Index x, Index y, Index z) {
    double sum = test::noise(x, y, z);
    for (int side = 0; side < 2 * D; ++side) {
      Extent3 q{x, y, z};
      q[side / 2] += side % 2 == 0 ? -1 : 1;
      if (!box_of(cells).contains(q.x, q.y, q.z)) continue;
      sum += scales[side / 2] * (conductivity_at(x, y, z) + conductivity_at(q.x, q.y, q.z)) *
             (test::noise(x, y, z) - test::noise(q.x, q.y, q.z));
    }
    return sum;
  };
}

template <int D>
Field<double, D> conduction_solution(const DecompositionOf<D>& mesh, Way way) {
  const std::array scales{2.0, 1.5, 3.0};
  System<D> system(mesh, std::max(one_pass_cg_halo, multigrid_halo<D>()),
                   {scales[0], scales[1], 2, scales[2]});
  system.matrix.conductivity.copy_from(test::field_of(mesh, conductivity_at, system.halo));
  halo::Exchange<double, D>(mesh, system.halo, halo::Corners::with)({system.matrix.conductivity});
  system.r.current = test::field_of(mesh, product_with_noise(mesh.cells(), scales), system.halo);
  const std::unique_ptr<Iteration> cg = way == Way::multigrid
                                            ? make_flexible_cg<D>(system, make_multigrid(system))
                                            : make_one_pass_cg(system, way == Way::diagonal);
  // The second run must take up the residual that the first has left.
  Convergence course{.tests = {{0, 100}}};
  cg->run({0, 3}, course);
  cg->run({1e-10, 1000}, course);
  EXPECT_LT(course.passes, way == Way::multigrid ? 25 : 300);
  EXPECT_LT(test::distance(system.u, test::noise, mesh), 1e-9);
  return system.u;
}

template <int D>
void expect_solved(const ExtentOf<D>& cells) {
  for (const Way way : {Way::plain, Way::diagonal, Way::multigrid}) {
    SCOPED_TRACE(testing::Message() << cells.count() << " cells, way " << static_cast<int>(way));
    conduction_solution(test::shared_mesh<D>(cells), way);
    auto mesh = test::shared_mesh<D>(cells, {}, true);
    mesh.options.poison_ghosts = true;
    const auto whole = conduction_solution(test::whole_mesh<D>(cells, {}, true), way);
    EXPECT_EQ(test::distance(conduction_solution(mesh, way), test::values_of(whole), mesh), 0);
  }
}

TEST(Conduction, IsSolvedWithTheSameBitsOnAnyRanks) {
  expect_solved<2>({67, 53});
  expect_solved<3>({31, 19, 17});
  expect_solved<3>({2, 7, 1});
}

}  // namespace
}  // namespace miniapp::solve

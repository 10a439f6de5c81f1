#include <gmock/gmock.h>

#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "support/host_field.hpp"
#include "support/meshes.hpp"

namespace miniapp::test {
namespace {

struct NumberCells {
  KOKKOS_FUNCTION void operator()(int i, int j) const { field(i, j) += 1000.0 * j + i; }

  Field<double> field;
};

struct Wave {
  KOKKOS_FUNCTION Terms<2> operator()(int i, int j) const {
    return {1, math::sin(0.7 * (owned.x0 + i)) / (0.1 + (owned.y0 + j))};
  }

  Box owned;
};

struct NegativeDistance {
  KOKKOS_FUNCTION double operator()(int i, int j) const {
    return -3.0 - (owned.x0 + i) - (owned.y0 + j);
  }

  Box owned;
};

TEST(Loop, VisitsEachCellOfTheBoxOnce) {
  const Decomposition mesh = whole_mesh({70, 9});
  const Field<double> field("field", mesh, 2);
  const Box box{-1, 67, 2, 11};
  for_each_cell("test", box, NumberCells{field});
  HostField<double> found(field, mesh);
  visit_cells(mesh.local().grown(2), [&](Index x, Index y) {
    EXPECT_EQ(found(x, y), box.contains(x, y) ? 1000.0 * y + x : 0.0);
  });
}

TEST(Reduce, ReproducibleSumsIgnoreTheRanks) {
  for (const Extent cells : {Extent{37, 53}, Extent{1, 2}}) {
    const auto sum = [](const Decomposition& mesh) {
      return sum_over_cells<2>("test", mesh, Wave{mesh.owned()});
    };
    const Terms<2> expected = sum(whole_mesh(cells, {}, true));
    EXPECT_EQ(expected[0], cells.x * cells.y);
    EXPECT_EQ(sum(shared_mesh(cells, {}, true)), expected);
    EXPECT_NEAR(sum(shared_mesh(cells))[1], expected[1], 1e-12);
  }
}

TEST(Reduce, RanksWithoutCellsDoNotSpoilAMaximum) {
  const Decomposition mesh = shared_mesh({2, 1});
  EXPECT_EQ(max_over_cells("test", mesh, NegativeDistance{mesh.owned()}), -3);
}

TEST(Communicator, GathersInRankOrder) {
  const Communicator world = Communicator::world();
  std::vector<int> expected;
  for (int rank = 0; rank < world.size(); ++rank) expected.insert(expected.end(), rank, rank);
  EXPECT_EQ(world.all_gather(std::vector<int>(world.rank(), world.rank())), expected);
}

TEST(Communicator, SharesOneRanksFailure) {
  const Communicator world = Communicator::world();
  try {
    world.share_failure([&] {
      if (world.rank() == world.size() - 1) throw InputError({"a.yaml", 3}, "wrong");
    });
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::bad_input);
    EXPECT_THAT(error.what(), testing::HasSubstr("a.yaml:3: wrong"));
  }
}

}  // namespace
}  // namespace miniapp::test

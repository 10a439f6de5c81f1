// Loops, sums and halo exchanges in three dimensions.

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "volume/labels.hpp"

namespace miniapp::test {

using halo::Corners;

void add_labels(const Field3<double>& field, const Box3& local, const Extent3& cells) {
  const Box3 owned = field.owned();
  for_each_cell(
      "add labels", local, KOKKOS_LAMBDA(int i, int j, int k) {
        field(i, j, k) +=
            static_cast<double>(((owned.z0 + k) * cells.y + owned.y0 + j) * cells.x + owned.x0 + i);
      });
}

/// The bodies below take (i, j, k) in both dimensions.
template <int D>
struct ValueAndRoot {
  KOKKOS_FUNCTION Terms<2> operator()(int i, int j, int k) const {
    return {field(i, j, k), math::sqrt(field(i, j, k))};
  }
  Field<double, D> field;
};

struct KeepFirst {
  KOKKOS_FUNCTION void operator()(const Terms<2>& totals) const { *kept = totals[0]; }
  double* kept;
};

namespace {

/// Along how many axes a cell lies outside the box: one at a face, two at an edge.
int axes_outside(const Box3& box, const Extent3& cell) {
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    count += cell[axis] < box.low(axis) || cell[axis] >= box.high(axis);
  }
  return count;
}

double sum_of_labels(const Extent3& cells) {
  return static_cast<double>(cells.count()) * static_cast<double>(cells.count() - 1) / 2;
}

template <class T>
void expect_filled_ghosts(const Decomposition3& mesh, int depth, Corners corners, int count) {
  std::vector<Field3<T>> fields;
  fields.reserve(count);
  // Fields with different halos have different pitches.
  for (int f = 0; f < count; ++f) fields.push_back(labelled<T>(mesh, depth + f % 2, f));
  halo::Exchange<T, 3> exchange(mesh, depth, corners, count);
  if (depth % 2 == 0) {
    exchange(fields);
  } else {
    exchange.start(fields);
    exchange.finish();
  }
  const Box3 owned = mesh.owned();
  for (int f = 0; f < count; ++f) {
    const auto expected = [&](const Extent3& cell) {
      const bool is_filled = axes_outside(owned.grown(depth), cell) == 0 &&
                             (corners == Corners::with || axes_outside(owned, cell) < 2);
      return is_filled ? label(mesh, cell, f) : untouched;
    };
    EXPECT_EQ(wrong_cells(fields[f], expected), 0) << "in field " << f;
  }
}

TEST(Exchange3, FillsTheFacesEdgesAndCornersAskedForAndNoOthers) {
  std::mt19937 random(16);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution<int>(least, most)(random);
  };
  for (int trial = 0; trial < 48; ++trial) {
    // Every other mesh is thinner than the halo, or leaves ranks without cells.
    const int longest = trial % 2 == 0 ? 20 : 3;
    Decomposition3 mesh = shared_mesh(Extent3{pick(1, longest), pick(1, longest), pick(1, longest)},
                                      {pick(0, 1) == 0, pick(0, 1) == 0, pick(0, 1) == 0});
    if (pick(0, 1) == 0) mesh = with_loopback(mesh);
    const int depth = pick(1, 4);
    const Corners corners = pick(0, 2) > 0 ? Corners::with : Corners::without;
    SCOPED_TRACE(fmt::format("trial {}", trial));
    (trial % 3 == 0
         ? expect_filled_ghosts<float>
         : expect_filled_ghosts<double>)(mesh, depth, corners, pick(1, halo::most_fields));
  }
}

TEST(Exchange3, LoopbackSendsWhatAnInteriorRankSends) {
  const Decomposition3 mesh = with_loopback(shared_mesh(Extent3{9, 8, 7}));
  if (!mesh.options.loopback) GTEST_SKIP() << "loopback is for a lone rank";
  const Traffic before = traffic();
  halo::Exchange<double, 3>(mesh, 2, Corners::with)({labelled<double>(mesh, 2)});
  EXPECT_EQ(traffic().halo_bytes - before.halo_bytes, (13 * 12 * 11 - 9 * 8 * 7) * 8);
}

TEST(Exchange3, MovesCellsBetweenDecompositions) {
  const Decomposition3 from = with_loopback(shared_mesh(Extent3{13, 11, 17}));
  const int ranks = from.comm.size();
  for (const Split3 split : {Split3{1, 1, 1}, Split3{ranks, 1, 1}, Split3{1, 1, ranks}}) {
    for (const int depth : {0, 3}) {
      Decomposition3 to = from;
      to.partition = Partition3(from.cells(), split);
      const Field3<double> target("target", to, depth);
      target.fill(untouched);
      halo::Exchange<double, 3>(from, to, 1, depth)({labelled<double>(from, 1)}, {target});
      EXPECT_EQ(wrong_cells(target, [&](const Extent3& cell) { return label(to, cell); }), 0);
    }
  }
}

TEST(Field3, HasPoisonInTheGhostCellsThatStandForOthers) {
  Decomposition3 mesh = shared_mesh(Extent3{9, 8, 7}, {.z = true});
  mesh.options.poison_ghosts = true;
  const auto expected = [&](const Extent3& cell) {
    const bool is_poisoned = axes_outside(mesh.owned(), cell) > 0 && label(mesh, cell) != untouched;
    return is_poisoned ? std::numeric_limits<double>::quiet_NaN() : 0;
  };
  EXPECT_EQ(wrong_cells(Field3<double>("poisoned", mesh, 2), expected), 0);
}

TEST(Field3, IsCopiedWithItsGhostCells) {
  // On one rank, planes of this size would be in step with the cache, and get another row.
  const Decomposition3 mesh = shared_mesh(Extent3{14, 14, 5}, {true, true, true});
  const Field3<double> original = labelled<double>(mesh, 1);
  halo::Exchange<double, 3>(mesh, 1, Corners::with)({original});
  const Field3<double> copy("copy", mesh, 1);
  copy.copy_from(original);
  EXPECT_EQ(wrong_cells(copy, [&](const Extent3& cell) { return label(mesh, cell); }), 0);
}

TEST(Loops3, VisitEachCellOfABoxOnce) {
  const Decomposition3 mesh = shared_mesh(Extent3{35, 6, 9});
  const Box3 owned = mesh.owned();
  const Box3 visited = Box3{1, 34, 2, 6, 1, 7}.clipped_to(owned);
  const Field3<double> field("visits", mesh, 1);
  add_labels(field, visited.relative_to(owned), mesh.cells());
  const auto expected = [&](const Extent3& cell) {
    return axes_outside(visited, cell) == 0 ? label(mesh, cell) : 0;
  };
  EXPECT_EQ(wrong_cells(field, expected), 0);
}

TEST(Sums3, TakeEachCellOnce) {
  for (const Extent3 cells : {Extent3{600, 19, 3}, Extent3{1, 2, 1}}) {
    const Decomposition3 mesh = shared_mesh(cells);
    const Field3<double> field = labelled<double>(mesh, 1);
    EXPECT_EQ(sum_over_cells<2>("sum", mesh, ValueAndRoot<3>{field})[0], sum_of_labels(cells));
    EXPECT_EQ(max_over_cells("max", mesh, field), cells.count() - 1);
    EXPECT_EQ(max_or_nan_over_cells("max", mesh, field), cells.count() - 1);
  }
}

TEST(Sums3, HaveTheBitsOfTheSameValuesOnOneRankIn2D) {
  const Decomposition3 mesh = shared_mesh(Extent3{23, 19, 11}, {}, true);
  const Decomposition flat = whole_mesh({23, 209}, {}, true);
  const Field<double> rows("rows", flat, 0);
  const Field3<double> field = labelled<double>(mesh, 1);
  const auto alone = copy_to_host<double, 3>(labelled<double>(whole_mesh(mesh.cells()), 0).slab());
  copy_from_host(HostArray<double>{flat.owned(), alone.values}, rows.slab());
  EXPECT_EQ(sum_over_cells<2>("sum", mesh, ValueAndRoot<3>{field}),
            sum_over_cells<2>("sum", flat, ValueAndRoot<2>{rows}));
}

TEST(Sums3, CarryAnExchangeAlong) {
  for (const bool reproducible : {false, true}) {
    const Decomposition3 mesh =
        with_loopback(shared_mesh(Extent3{12, 9, 10}, {.x = true, .z = true}, reproducible));
    const Field3<double> field = labelled<double>(mesh, 2);
    halo::Exchange<double, 3> exchange(mesh, 2, Corners::with);
    const Kokkos::View<double*, MemorySpace> total("total", 1);
    halo::GlobalSums3 sums(mesh, 2);
    sums.add_cells<2>("sum", ValueAndRoot<3>{field}, KeepFirst{total.data()},
                      halo::Rider<double, 3>{exchange, {field}});
    EXPECT_EQ(to_host(total)[0], sum_of_labels(mesh.cells()));
    EXPECT_EQ(wrong_cells(field, [&](const Extent3& cell) { return label(mesh, cell); }), 0);
  }
}

}  // namespace
}  // namespace miniapp::test

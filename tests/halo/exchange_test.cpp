#include "miniapp/detail/halo/exchange.hpp"

#include <gmock/gmock.h>

#include <random>

#include "miniapp/detail/core/runtime/timers.hpp"
#include "support/host_field.hpp"
#include "support/meshes.hpp"

namespace miniapp::test {
namespace {

using halo::Corners;

constexpr double untouched = -1;

/// A number that names a cell of a field; `untouched` beyond a wall.
double label(const Decomposition& mesh, int field, Index x, Index y) {
  if (mesh.periodic.x) x -= round_down(x, mesh.cells().x);
  if (mesh.periodic.y) y -= round_down(y, mesh.cells().y);
  return box_of(mesh.cells()).contains(x, y) ? 10000.0 * field + 100.0 * y + x : untouched;
}

template <class T>
std::vector<Field<T>> labelled_fields(const Decomposition& mesh, int count, int halo) {
  std::vector<Field<T>> fields;
  for (int f = 0; f < count; ++f) {
    fields.emplace_back("field", mesh, halo).fill(untouched);
    set_cells(fields[f], mesh, mesh.owned(),
              [&](Index x, Index y) { return label(mesh, f, x, y); });
  }
  return fields;
}

template <class T>
void expect_filled_ghosts(const Decomposition& mesh, int depth, Corners corners, int count) {
  const auto fields = labelled_fields<T>(mesh, count, depth + 1);
  halo::Exchange<T> exchange(mesh, depth, corners, count);
  if (depth % 2 == 0) {
    exchange(fields);
  } else {
    exchange.start(fields);
    exchange.finish();
  }
  const Box owned = mesh.owned();
  if (owned.empty()) return;
  for (int f = 0; f < count; ++f) {
    HostField<T> found(fields[f], mesh);
    Index wrong = 0;
    visit_cells(owned.grown(depth + 1), [&](Index x, Index y) {
      const bool is_corner = !owned.contains(x, owned.y0) && !owned.contains(owned.x0, y);
      const bool is_filled =
          owned.grown(depth).contains(x, y) && (corners == Corners::with || !is_corner);
      wrong += found(x, y) != (is_filled ? label(mesh, f, x, y) : untouched);
    });
    EXPECT_EQ(wrong, 0) << "in field " << f;
  }
}

TEST(Exchange, FillsTheGhostCellsAskedForAndNoOthers) {
  std::mt19937 random(4);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution<int>(least, most)(random);
  };
  for (int trial = 0; trial < 60; ++trial) {
    // Every other mesh is thinner than the halo, or leaves ranks without cells.
    const int longest = trial % 2 == 0 ? 60 : 5;
    Decomposition mesh =
        shared_mesh({pick(1, longest), pick(1, longest)}, {pick(0, 1) == 0, pick(0, 1) == 0});
    if (pick(0, 1) == 0) mesh = with_loopback(mesh);
    // Any MPI can take a CPU's memory as the device's.
    if (!on_gpu && pick(0, 1) == 0) mesh.options.transport = Transport::device;
    const int depth = pick(1, 9);
    const Corners corners = pick(0, 1) == 0 ? Corners::with : Corners::without;
    SCOPED_TRACE(fmt::format("trial {}", trial));
    (trial % 3 == 0
         ? expect_filled_ghosts<float>
         : expect_filled_ghosts<double>)(mesh, depth, corners, pick(1, halo::most_fields));
  }
}

TEST(Exchange, SendsOneMessageANeighbourForAllFields) {
  const Decomposition mesh = shared_mesh({40, 40});
  const auto fields = labelled_fields<double>(mesh, 3, 2);
  const Index before = traffic().halo_messages;
  halo::Exchange<double>(mesh, 2, Corners::with, 3)(fields);
  EXPECT_EQ(traffic().halo_messages - before,
            std::ssize(mesh.partition.owners(mesh.owned().grown(2))) - 1);
}

TEST(Exchange, LoopbackSendsWhatAnInteriorRankSends) {
  const Decomposition mesh = with_loopback(shared_mesh({40, 30}));
  if (!mesh.options.loopback) GTEST_SKIP() << "loopback is for a lone rank";
  const Traffic before = traffic();
  halo::Exchange<double>(mesh, 2, Corners::with, 3)(labelled_fields<double>(mesh, 3, 2));
  EXPECT_EQ(traffic().halo_messages - before.halo_messages, 1);
  EXPECT_EQ(traffic().halo_bytes - before.halo_bytes, (44 * 34 - 40 * 30) * 3 * 8);
}

TEST(Exchange, MovesCellsBetweenDecompositions) {
  const Decomposition from = with_loopback(shared_mesh({37, 53}));
  for (const Split split : {Split{1, 1}, Split{from.comm.size(), 1}}) {
    for (const int depth : {0, 7}) {
      Decomposition to = from;
      to.partition = Partition(from.cells(), split);
      const Field<double> target("target", to, depth);
      target.fill(untouched);
      halo::Exchange<double>(from, to, 1, depth)(labelled_fields<double>(from, 1, 1), {target});
      if (to.owned().empty()) continue;
      HostField<double> found(target, to);
      visit_cells(to.owned().grown(depth),
                  [&](Index x, Index y) { EXPECT_EQ(found(x, y), label(to, 0, x, y)); });
    }
  }
}

TEST(Exchange, FillsRegionsOfAMeshThatLiesAtAnOffset) {
  const Decomposition from = with_loopback(shared_mesh({37, 53}));
  Decomposition to = from;
  to.partition = Partition({20, 9}, Split{from.comm.size(), 1});
  const std::vector<Box> regions{{-2, 22, -1, 1}, {18, 21, 3, 11}};
  const Field<double> target("target", to, 2);
  target.fill(untouched);
  const halo::Routes routes =
      halo::offset_routes(from.partition, to.partition, from.comm.rank(), {11, 23}, regions, 2);
  halo::Exchange<double>(from, to, routes, 1, 2)(labelled_fields<double>(from, 1, 1), {target});
  HostField<double> found(target, to);
  visit_cells(to.owned().grown(2), [&](Index x, Index y) {
    const bool is_filled = regions[0].contains(x, y) || regions[1].contains(x, y);
    EXPECT_EQ(found(x, y), is_filled ? label(from, 0, x + 11, y + 23) : untouched);
  });
}

}  // namespace
}  // namespace miniapp::test

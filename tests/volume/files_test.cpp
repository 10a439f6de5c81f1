// 3-D fields on their way to the host, the root and files.

#include <gmock/gmock.h>

#include <miniapp/series.hpp>
#include <numeric>

#include "miniapp/detail/app/output/gather.hpp"
#include "miniapp/detail/io/hdf5/checkpoint.hpp"
#include "support/scratch.hpp"
#include "volume/labels.hpp"

namespace miniapp::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Variable variable_of(const Decomposition3& mesh, const Slab& slab) {
  const auto [x, y, z] = mesh.cells();
  return {
      "u", "1", "", {Axis::counting("z", z), Axis::counting("y", y), Axis::counting("x", x)}, slab};
}

template <class T>
void expect_round_trip(const Extent3& cells) {
  const Decomposition3 writers = shared_mesh(cells);
  const Scratch scratch;
  const Field3<T> written = labelled<T>(writers, 2);
  io::write_checkpoint(writers.comm, scratch / "u.h5",
                       std::vector{variable_of(writers, written.slab())}, {}, "");

  Decomposition3 readers = writers;
  readers.partition = Partition3(cells, {writers.comm.size(), 1, 1});
  const Field3<T> read("read", readers, 1);
  read.fill(untouched);
  const auto saved = io::open_checkpoint(readers.comm, scratch / "u.h5");
  EXPECT_EQ(saved->shape3("u"), cells);
  saved->read("u", read.slab());
  const auto expected = [&](const Extent3& cell) {
    return readers.owned().contains(cell.x, cell.y, cell.z) ? label(readers, cell) : untouched;
  };
  EXPECT_EQ(wrong_cells(read, expected), 0);
}

TEST(Checkpoint3, IsReadBackWithOtherCuts) {
  // The first takes several stripes, which end within rows, and the last leaves ranks idle.
  expect_round_trip<double>({101, 67, 93});
  expect_round_trip<float>({7, 5, 9});
  expect_round_trip<double>({1, 1, 2});
}

TEST(Gather3, JoinsARegionOnTheRoot) {
  const Decomposition3 mesh = shared_mesh(Extent3{9, 8, 7});
  const Box3 region{2, 8, 3, 5, 1, 7};
  const auto joined =
      gather(mesh.comm, copy_to_host<float, 3>(labelled<float>(mesh, 1).slab()), region);
  ASSERT_EQ(std::ssize(joined.values), mesh.comm.is_root() ? region.cells() : 0);
  for_each_row(joined.box, [&](Index y, Index z) {
    for (Index x = region.x0; x < region.x1; ++x)
      EXPECT_EQ(joined(x, y, z), label(mesh, {x, y, z}));
  });
}

TEST(Gather3, GivesAnEmbeddingProgramTheWholeVariable) {
  const Decomposition3 mesh = shared_mesh(Extent3{9, 8, 7});
  const Field3<float> field = labelled<float>(mesh, 1);
  const GatheredVariable whole =
      app::gather_variable({variable_of(mesh, field.slab())}, "u", mesh.comm);
  EXPECT_EQ(whole.shape, (Extent{9, 8}));
  EXPECT_EQ(whole.planes, 7);
  if (!mesh.comm.is_root()) return;
  std::vector<double> labels(mesh.cells().count());
  std::iota(labels.begin(), labels.end(), 0);
  EXPECT_EQ(whole.values, labels);
  EXPECT_EQ(whole(4, 1, 6), label(mesh, {4, 1, 6}));
}

TEST(TimeSeries3, SamplesItsPointsInTheirOrder) {
  const Decomposition3 mesh = shared_mesh(Extent3{9, 8, 7});
  const std::vector<SamplePoint3> points{{8, 0, 6}, {0, 7, 0, 2}, {4, 4, 3}, {5, 1, 6}};
  TimeSeries<double, 3> series(mesh, points, 2);
  std::vector<double> expected;
  for (const int sample : {0, 1}) {
    series.record(sample, labelled<double>(mesh, 1, sample));
    for (const auto& [x, y, z, gain] : points)
      expected.push_back(gain * label(mesh, {x, y, z}, sample));
  }
  const std::span<double> table = series.gathered(2);
  if (!mesh.comm.is_root()) expected.clear();
  EXPECT_EQ(std::vector(table.begin(), table.end()), expected);
}

TEST(TimeSeries3, RefusesAPointAboveTheMesh) {
  const auto make = [] { TimeSeries<double, 3>(shared_mesh(Extent3{9, 8, 7}), {{1, 1, 7}}, 1); };
  EXPECT_THAT(make, ThrowsMessage<InputError>(HasSubstr("(1, 1, 7), is outside the 9 × 8 × 7")));
}

}  // namespace
}  // namespace miniapp::test

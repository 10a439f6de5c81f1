// The ways into and out of a field: host arrays, rasters and time series.

#include <gmock/gmock.h>

#include <miniapp/files.hpp>
#include <miniapp/mesh.hpp>
#include <miniapp/plugin.hpp>
#include <miniapp/raster.hpp>
#include <miniapp/series.hpp>

#include "support/host_field.hpp"
#include "support/meshes.hpp"
#include "support/scratch.hpp"

namespace miniapp::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Extent cells{5, 4};

double label(Index x, Index y) { return static_cast<double>(100 * y + x); }

Field<double> labelled(const Decomposition& mesh) {
  auto all = HostArray<double>::zeros(box_of(cells));
  visit_cells(all.box, [&](Index x, Index y) { all(x, y) = label(x, y); });
  const Field<double> field("labels", mesh, 1);
  copy_from_host(all, field.slab());
  return field;
}

TEST(HostArray, GathersABoxOfAField) {
  const Decomposition mesh = shared_mesh(cells);
  const Field<double> field = labelled(mesh);
  const auto part = gather(mesh.comm, copy_to_host<double>(field.slab()), {1, 4, 1, 3});
  const std::vector<double> expected{101, 102, 103, 201, 202, 203};
  EXPECT_EQ(part.values, mesh.comm.is_root() ? expected : std::vector<double>{});
}

TEST(HostArray, RefusesAnotherType) {
  const Field<double> field = labelled(whole_mesh(cells));
  EXPECT_THROW(copy_to_host<float>(field.slab()), std::invalid_argument);
}

/// With 120 units a cell, three columns would circle the globe if the units were degrees.
io::RasterFile labelled_raster(const Scratch& scratch, int nodata = -1) {
  std::string text = fmt::format(
      "ncols 5\nnrows 4\nxllcenter 0\nyllcenter 0\ncellsize 120\nnodata_value {}\n", nodata);
  visit_cells(box_of(cells),
              [&](Index x, Index y) { text += fmt::format("{} ", label(x, 3 - y)); });
  io::write_text(Communicator::world(), scratch / "grid.asc", text + "\n");
  return io::RasterFile(scratch / "grid.asc", {}, {}, io::Coordinates::cartesian);
}

TEST(RasterFile, FillsOwnedAndGhostCells) {
  const Scratch scratch;
  const Decomposition mesh = shared_mesh(cells, {.x = true});
  const Field<double> field("speed", mesh, 6);
  labelled_raster(scratch).read_into(field, mesh);
  if (mesh.owned().empty()) return;
  HostField<double> host(field, mesh);
  visit_cells(mesh.owned().grown(6), [&](Index x, Index y) {
    EXPECT_EQ(host(x, y), label((x + 10) % 5, std::clamp<Index>(y, 0, 3))) << x << ", " << y;
  });
}

TEST(RasterFile, RefusesBlanksAndOtherSizesOnEveryRank) {
  const Scratch scratch;
  const io::RasterFile file = labelled_raster(scratch, 304);
  const auto read = [&](const Decomposition& mesh) {
    file.read_into(Field<float>("speed", mesh, 0), mesh);
  };
  EXPECT_THAT([&] { read(shared_mesh(cells)); },
              ThrowsMessage<Error>(HasSubstr("has no value at (480, 360)")));
  EXPECT_THAT(
      [&] {
        read(shared_mesh({4, 4}));
      },
      ThrowsMessage<Error>(HasSubstr("has 5 × 4 nodes, but the field 'speed' has 4 × 4")));
}

TEST(TimeSeries, KeepsThePointsOrder) {
  const Decomposition mesh = shared_mesh(cells);
  TimeSeries<double> series(mesh, {{4, 3}, {0, 1, 2}, {2, 0}}, 2);
  const Field<double> field = labelled(mesh);
  series.record(0, field);
  EXPECT_EQ(series.gathered(1).size(), mesh.comm.is_root() ? 3 : 0);
  field.fill(1);
  series.record(1, field);
  EXPECT_THROW(series.record(2, field), std::out_of_range);
  const std::span<double> table = series.gathered(2);
  const std::vector<Index> numbers = series.in_point_order(series.own_points());
  if (!mesh.comm.is_root()) return;
  EXPECT_THAT(std::vector(table.begin(), table.end()), ElementsAre(304, 200, 2, 1, 2, 1));
  EXPECT_THAT(numbers, ElementsAre(0, 1, 2));
}

TEST(TimeSeries, RefusesAPointOutsideTheMesh) {
  EXPECT_THROW(TimeSeries<float>(shared_mesh(cells), {{5, 0}}, 1), InputError);
}

TEST(Field, MaximumKeepsNanFromAnyCell) {
  const Decomposition mesh = shared_mesh(cells);
  EXPECT_EQ(max_or_nan_over_cells("test", mesh, labelled(mesh)), 304);
  visit_cells(box_of(cells), [&](Index x, Index y) {
    const Field<double> field = labelled(mesh);
    copy_from_host(HostArray<double>{{x, x + 1, y, y + 1}, {std::nan("")}}, field.slab());
    EXPECT_TRUE(std::isnan(max_or_nan_over_cells("test", mesh, field)));
  });
}

TEST(Field, IsNamedIfItDoesNotFitAnExchange) {
  const Decomposition mesh = shared_mesh(cells);
  halo::Exchange<double> exchange(mesh, 2, halo::Corners::with);
  const auto expect_refused = [&](const std::vector<Field<double>>& fields, const char* reason) {
    EXPECT_THAT([&] { exchange(fields); }, ThrowsMessage<std::invalid_argument>(
                                               AllOf(HasSubstr("'heat'"), HasSubstr(reason))));
  };
  expect_refused({{"heat", mesh, 1}}, "its halo is 1, but the exchange fills 2");
  expect_refused({{"heat", whole_mesh({9, 9}), 2}}, "another decomposition");
  expect_refused({{"heat", mesh, 2}, {"salt", mesh, 2}}, "made for 1 field(s) was given 2");
}

}  // namespace
}  // namespace miniapp::test

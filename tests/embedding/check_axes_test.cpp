#include "miniapp/detail/core/plugin/check_axes.hpp"

#include <gmock/gmock.h>

#include "miniapp/detail/core/mesh/partition.hpp"
#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Variable field(const std::string& name, const Extent& mesh, const std::vector<Axis>& axes) {
  const Communicator world = Communicator::world();
  return {name, "1", "", axes, Slab{.box = Partition(mesh, {1, world.size()}).box(world.rank())}};
}

template <int D = 2>
std::string complaint(const std::vector<Variable>& variables, const ExtentOf<D>& mesh) try {
  check_axes(variables, mesh, Communicator::world());
  return "";
} catch (const Error& error) {
  return error.what();
}

std::string complaint_about(const std::vector<Axis>& axes, const Extent& mesh = {12, 9}) {
  return complaint({field("u", mesh, axes)}, mesh);
}

Axis x(Index size) { return Axis::counting("x", size); }
Axis y(Index size) { return Axis::counting("y", size); }

TEST(Axes, ThatFitAreAccepted) { EXPECT_EQ(complaint_about({y(9), x(12)}), ""); }

TEST(Axes, OfTheWrongNumberAreRefused) {
  EXPECT_THAT(complaint_about({}), AllOf(HasSubstr("'u'"), HasSubstr("it has 0")));
  EXPECT_THAT(complaint_about({x(12)}), HasSubstr("its slab has 9 rows"));
  EXPECT_THAT(complaint_about({y(9), y(9), y(9), x(12)}), HasSubstr("it has 4"));
}

TEST(Axes, OfTheWrongSizeAreRefused) {
  EXPECT_THAT(complaint_about({y(8), x(12)}), HasSubstr("8 row(s) of 12 values"));
  EXPECT_THAT(complaint_about({y(9), x(13)}), HasSubstr("columns 0 to 11"));
}

TEST(Axes, ThatAreSwappedAreRefusedEvenOnASquareMesh) {
  EXPECT_THAT(complaint_about({x(12), y(9)}), HasSubstr("swapped"));
  EXPECT_THAT(complaint_about({x(9), y(9)}, {9, 9}), HasSubstr("swapped"));
}

TEST(Axes, OfAVolumeMustBeZThenYThenX) {
  const auto about = [](const Extent3& mesh, const std::vector<Axis>& axes) {
    const Slab slab = Slab::of<double>(box_of(mesh), nullptr, 0, 0);
    return complaint({{"u", "1", "", axes, slab}}, mesh);
  };
  const auto z = [](Index size) { return Axis::counting("z", size); };
  EXPECT_EQ(about({12, 9, 5}, {z(5), y(9), x(12)}), "");
  EXPECT_THAT(about({12, 9, 5}, {y(9), x(12)}), HasSubstr("its slab has 5 planes"));
  EXPECT_THAT(about({12, 9, 5}, {x(12), y(9), z(5)}), HasSubstr("planes 0 to 4"));
  EXPECT_THAT(about({12, 9, 9}, {y(9), z(9), x(12)}), HasSubstr("swapped"));
}

TEST(Axes, WithoutCoordinatesAreRefused) {
  EXPECT_THAT(complaint_about({y(9), Axis{"x", "1", 12, {}}}), HasSubstr("'x' has no function"));
}

TEST(Axes, OfOneNameNeedOneSizeInAFile) {
  std::vector both{field("u", {12, 9}, {y(9), x(12)}), field("coarse", {6, 9}, {y(9), x(6)})};
  EXPECT_THAT(complaint(both, {12, 9}), HasSubstr("'x' has the size 12 here and 6 in 'coarse'"));
  both[1].uses = Variable::checkpoint;
  EXPECT_EQ(complaint(both, {12, 9}), "");
}

TEST(Axes, MayHaveRoomForASeriesToGrow) {
  EXPECT_EQ(complaint({field("series", {3, 4}, {Axis::counting("time", 100), x(3)})}, {12, 9}), "");
}

}  // namespace
}  // namespace miniapp

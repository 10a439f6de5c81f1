#include "miniapp/detail/io/hdf5/variable_file.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "miniapp/detail/core/mesh/partition.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp::test {
namespace {

/// Each value is its own position in the global array.
template <class T>
void number_values(const Box& box, Index width, T* first, Index pitch) {
  for (Index y = box.y0; y < box.y1; ++y) {
    T* row = first + (y - box.y0) * pitch;
    std::iota(row, row + box.width(), static_cast<T>(y * width + box.x0));
  }
}

Variable variable_of(const std::string& name, const Extent& cells, const Slab& slab) {
  return {name, "1", "", {Axis::counting("y", cells.y), Axis::counting("x", cells.x)}, slab};
}

class VariableFile : public testing::Test {
protected:
  VariableFile() {
    pid_t root = getpid();
    world.broadcast_value(root);
    path = fmt::format("{}variables_{}.h5", testing::TempDir(), root);
  }

  void TearDown() override {
    world.on_root([&] { std::filesystem::remove(path); });
  }

  void write(const std::vector<Variable>& variables) const {
    io::write_variables(world, path, variables, {}, {.coordinates = false});
  }

  void expect_numbered(const char* name, const Extent& cells) const {
    world.on_root([&] {
      std::vector<double> read(box_of(cells).cells());
      const io::h5::Handle file = io::h5::open_to_read(path);
      io::h5::read(io::h5::Handle(H5Dopen2(file, name, H5P_DEFAULT)),
                   Slab::of(box_of(cells), read.data(), cells.x));
      std::vector<double> numbers(read.size());
      std::iota(numbers.begin(), numbers.end(), 0.0);
      EXPECT_TRUE(read == numbers) << name << " of " << cells.x << " x " << cells.y;
    });
  }

  Communicator world = Communicator::world();
  std::filesystem::path path;
};

TEST_F(VariableFile, HoldsEveryValueWhateverTheShapeAndTheCuts) {
  std::mt19937 chance(5);
  const auto cuts = [&](Index cells, int parts) {
    std::vector<Index> ends{0, cells};
    while (std::ssize(ends) <= parts) ends.push_back(chance() % (cells + 1));
    std::sort(ends.begin(), ends.end());
    return ends;
  };
  // Among them are rows longer than a stripe, and more stripes than one round takes.
  for (const Extent cells : {Extent{1, 1}, {3, 9001}, {300007, 2}, {701, 997}}) {
    for (const Split split : {Split{world.size(), 1}, {1, world.size()}, {2, world.size() / 2}}) {
      if (split.y == 0) continue;
      const std::vector<Index> x_cuts = cuts(cells.x, split.x);
      const Box box = Partition(x_cuts, cuts(cells.y, split.y)).box(world.rank());
      const Index pitch = box.width() + 3;
      std::vector<float> held(pitch * box.height());
      number_values(box, cells.x, held.data(), pitch);
      Variable made = variable_of("made", cells, {.box = box});
      made.make_rows = [&](const Box& rows, double* values) {
        number_values(rows, cells.x, values, rows.width());
      };
      write({variable_of("held", cells, Slab::of(box, held.data(), pitch)), made});
      expect_numbered("held", cells);
      expect_numbered("made", cells);
    }
  }
}

TEST_F(VariableFile, SlabsMayOverlap) {
  const Extent cells{40, 30};
  std::vector<Index> all(box_of(cells).cells());
  number_values(box_of(cells), cells.x, all.data(), cells.x);
  write({variable_of("all", cells, Slab::of(box_of(cells), all.data(), cells.x))});
  expect_numbered("all", cells);
}

TEST_F(VariableFile, ASlabBeyondItsAxesIsRefusedOnEveryRank) {
  std::vector<double> values(6);
  const Box box = world.rank() == world.size() - 1 ? Box{0, 2, 0, 3} : Box{};
  const Variable variable = variable_of("long", {2, 2}, Slab::of(box, values.data(), 2));
  EXPECT_THAT([&] { write({variable}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("'long' reaches beyond its axes")));
  EXPECT_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace miniapp::test

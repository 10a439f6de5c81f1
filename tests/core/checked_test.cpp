// This test ends its process. CTest looks for the message.

#include <gtest/gtest.h>

#include <miniapp/mesh.hpp>

#include "support/meshes.hpp"

namespace miniapp::test {

void write_shifted(const Field<double>& field, const Box& cells, int shift) {
  for_each_cell(
      "test", cells, KOKKOS_LAMBDA(int i, int j) { field(i + shift, j) = 1; });
  device::fence();
}

TEST(CheckedBuild, NamesAnIndexBeyondTheHalo) {
  const Decomposition mesh = whole_mesh({4, 3});
  const Field<double> field("heat", mesh, 1);
  write_shifted(field, mesh.local().grown(1), 0);
  write_shifted(field, {3, 4, 2, 3}, 2);
  FAIL() << "the index was not caught";
}

}  // namespace miniapp::test

// miniapp-compare: whether two of our HDF5 files hold the same values.

#include <cmath>

#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp {
namespace {

namespace h5 = io::h5;

std::vector<double> read_row(hid_t dataset, Index width, Index y) {
  std::vector<double> row(width);
  h5::read(dataset, Slab::of({0, width, y, y + 1}, row.data(), width));
  return row;
}

/// Empty if there is none.
std::string difference(hid_t first, hid_t second) {
  const Extent shape = h5::extent_of(first);
  if (shape != h5::extent_of(second)) return "the shapes differ";
  Index count = 0;
  std::string example;
  for (Index y = 0; y < shape.y; ++y) {
    const std::vector<double> a = read_row(first, shape.x, y);
    const std::vector<double> b = read_row(second, shape.x, y);
    for (Index x = 0; x < shape.x; ++x) {
      if (a[x] == b[x] || (std::isnan(a[x]) && std::isnan(b[x]))) continue;
      if (count++ == 0) example = fmt::format("x = {}, y = {}: {} and {}", x, y, a[x], b[x]);
    }
  }
  return count == 0 ? "" : fmt::format("{} value(s) differ, the first at {}", count, example);
}

bool are_same(const h5::Handle& first, const h5::Handle& second) {
  if (h5::member_names(first) != h5::member_names(second)) {
    fmt::print("the files hold different datasets\n");
    return false;
  }
  bool same = true;
  for (const std::string& name : h5::member_names(first)) {
    const std::string found = difference(h5::Handle(H5Dopen2(first, name.c_str(), H5P_DEFAULT)),
                                         h5::Handle(H5Dopen2(second, name.c_str(), H5P_DEFAULT)));
    if (!found.empty()) fmt::print("{}: {}\n", name, found);
    same = same && found.empty();
  }
  return same;
}

}  // namespace
}  // namespace miniapp

int main(int argc, char** argv) try {
  using miniapp::io::h5::open_to_read;
  if (argc != 3) throw std::invalid_argument("usage: miniapp-compare FIRST.h5 SECOND.h5");
  return miniapp::are_same(open_to_read(argv[1]), open_to_read(argv[2])) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}

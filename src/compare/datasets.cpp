#include <algorithm>
#include <cmath>
#include <limits>

#include "miniapp/detail/compare/compare.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/io/hdf5/hdf5.hpp"

namespace miniapp::compare {
namespace {

namespace h5 = io::h5;

std::vector<double> read_row(hid_t dataset, Index width, Index y, Index z) {
  std::vector<double> row(width);
  h5::read(dataset, Slab::of(Box3{0, width, y, y + 1, z, z + 1}, row.data(), width, 0));
  return row;
}

/// Labels are characters, and a coordinate reference system is a single number.
bool is_array_of_numbers(hid_t dataset) {
  return H5Tget_class(h5::Handle(H5Dget_type(dataset))) != H5T_STRING &&
         H5Sget_simple_extent_ndims(h5::Handle(H5Dget_space(dataset))) > 0;
}

std::string bytes_of(hid_t dataset) {
  const h5::Handle type(H5Dget_type(dataset));
  const hid_t count = h5::check(H5Sget_simple_extent_npoints(h5::Handle(H5Dget_space(dataset))));
  std::string bytes(count * H5Tget_size(type), '\0');
  h5::check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  return bytes;
}

/// Describes how two datasets differ, or is empty if they do not.
std::string difference(hid_t first, hid_t second, const Tolerance& tolerance) {
  if (!is_array_of_numbers(first) || !is_array_of_numbers(second)) {
    return bytes_of(first) == bytes_of(second) ? "" : "the contents differ";
  }
  const Extent3 shape = h5::extent_of(first);
  if (shape != h5::extent_of(second)) return "the shapes differ";
  Index count = 0;
  double greatest = 0;
  std::string example;
  for_each_row(box_of(shape), [&](Index y, Index z) {
    const std::vector<double> a = read_row(first, shape.x, y, z);
    const std::vector<double> b = read_row(second, shape.x, y, z);
    for (Index x = 0; x < shape.x; ++x) {
      if (tolerance.admits(a[x], b[x])) continue;
      const double gap = std::abs(a[x] - b[x]);
      greatest =
          std::isnan(gap) ? std::numeric_limits<double>::infinity() : std::max(greatest, gap);
      if (count++ > 0) continue;
      const std::string plane = shape.z > 1 ? fmt::format(", z = {}", z) : "";
      example = fmt::format("x = {}, y = {}{}: {} and {}", x, y, plane, a[x], b[x]);
    }
  });
  if (count == 0) return {};
  return fmt::format("{} value(s) differ, the first at {}; the greatest difference is {:.3g}",
                     count, example, greatest);
}

bool is_all_nan(hid_t dataset) {
  if (!is_array_of_numbers(dataset)) return false;
  const Extent3 shape = h5::extent_of(dataset);
  const auto is_nan = [](double value) { return std::isnan(value); };
  bool only_nan = !box_of(shape).empty();
  for_each_row(box_of(shape), [&](Index y, Index z) {
    only_nan = only_nan && std::ranges::all_of(read_row(dataset, shape.x, y, z), is_nan);
  });
  return only_nan;
}

h5::Handle open_dataset(hid_t file, const std::string& name) {
  return h5::Handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
}

}  // namespace

Findings differing_datasets(const std::filesystem::path& first, const std::filesystem::path& second,
                            const std::vector<std::string>& left_out, const Tolerance& tolerance) {
  const h5::Handle a = h5::open_to_read(first);
  const h5::Handle b = h5::open_to_read(second);
  const auto names_in = [&](hid_t file) {
    std::vector<std::string> names = h5::member_names(file);
    std::erase_if(names,
                  [&](const std::string& name) { return std::ranges::count(left_out, name) > 0; });
    return names;
  };
  if (names_in(a) != names_in(b)) return {"the files hold different datasets"};
  Findings findings;
  for (const std::string& name : names_in(a)) {
    const std::string found = difference(open_dataset(a, name), open_dataset(b, name), tolerance);
    if (!found.empty()) findings.push_back(fmt::format("{}: {}", name, found));
  }
  return findings;
}

Findings datasets_of_only_nan(const std::filesystem::path& file) {
  const h5::Handle opened = h5::open_to_read(file);
  Findings findings;
  for (const std::string& name : h5::member_names(opened)) {
    if (is_all_nan(open_dataset(opened, name))) findings.push_back(name + ": every value is NaN");
  }
  return findings;
}

}  // namespace miniapp::compare

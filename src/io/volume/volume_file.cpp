#include "miniapp/detail/io/volume/volume_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/io/raster/raster.hpp"
#include "miniapp/detail/io/volume/stored_array.hpp"

namespace miniapp::io {
namespace {

using Dimensions = std::vector<StoredArray::Dimension>;

std::unique_ptr<StoredArray> open_array(const std::filesystem::path& path,
                                        const std::string& variable) {
  const bool is_classic_netcdf = MappedFile(path).bytes().starts_with("CDF");
  return is_classic_netcdf ? open_netcdf_array(path, variable) : open_hdf5_array(path, variable);
}

/// Returns the stored dimension of x, y and z, as far as the array has them.
std::vector<int> dimensions_of_axes(const Dimensions& stored) {
  std::vector<int> by_name;
  for (const char* name : {"x", "y", "z"}) {
    const auto named = std::ranges::find(stored, name, &StoredArray::Dimension::name);
    if (named == stored.end()) break;
    by_name.push_back(static_cast<int>(named - stored.begin()));
  }
  if (by_name.size() == 3) return by_name;
  // With x and y named, another dimension of some length is z.
  const bool has_names = by_name.size() == 2;
  std::vector<int> axes = has_names ? by_name : std::vector<int>{};
  for (auto k = static_cast<int>(stored.size()) - 1; k >= 0 && axes.size() < 3; --k) {
    if (!has_names || (k != axes[0] && k != axes[1] && stored[k].size > 1)) axes.push_back(k);
  }
  return axes;
}

std::string shown(const Extent3& cells, int dimensions) {
  return dimensions == 3 || cells.z != 1 ? fmt::format("{} × {} × {}", cells.x, cells.y, cells.z)
                                         : fmt::format("{} × {}", cells.x, cells.y);
}

}  // namespace

void refuse_unknown_variable(const std::filesystem::path& path, const std::string& variable,
                             const std::vector<std::string>& known) {
  throw InputError({path.string()}, fmt::format("has no variable '{}'; it holds {:.200}", variable,
                                                known.empty() ? "nothing" : join(known)));
}

VolumeFile::VolumeFile(const std::filesystem::path& path, std::string variable, VolumeBounds bounds)
    : file_name_(path.string()),
      variable_(std::move(variable)),
      bounds_(bounds),
      array_(open_array(path, variable_)) {
  Dimensions stored = array_->dimensions();
  stored_dimensions_ = stored.size();
  if (stored.size() < 2) refuse(fmt::format("has {} dimension(s), not 2 or 3", stored.size()));
  const std::vector<int> places = dimensions_of_axes(stored);
  for (int axis = 0; axis < std::ssize(places); ++axis) {
    StoredArray::Dimension& dimension = stored[places[axis]];
    axes_.at(axis) = {places[axis], dimension.has_falling_coordinates};
    cells_[axis] = std::exchange(dimension.size, 1);
  }
  if (std::ranges::any_of(stored, [](const auto& other) { return other.size != 1; })) {
    refuse("has more than three dimensions; pick one record and save that");
  }
}

void VolumeFile::require_cells(const Extent3& mesh, int dimensions) const {
  if (cells_ == mesh) return;
  refuse(fmt::format("has {} values, but the mesh has {} cells; an array's dimensions are {}",
                     shown(cells_, dimensions), shown(mesh, dimensions),
                     dimensions == 3 ? "(z, y, x)" : "(y, x)"));
}

std::vector<double> VolumeFile::read(const Box3& box) const {
  if (box.empty()) return {};
  std::vector<std::size_t> start(stored_dimensions_, 0);
  std::vector<std::size_t> count(stored_dimensions_, 1);
  for (int axis = 0; axis < 3; ++axis) {
    const auto [dimension, is_reversed] = axes_.at(axis);
    if (dimension < 0) continue;
    start[dimension] = is_reversed ? cells_[axis] - box.high(axis) : box.low(axis);
    count[dimension] = box.size(axis);
  }
  const std::vector<double> stored = array_->read(start, count);

  Index first = 0;
  std::array<Index, 3> strides{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [dimension, is_reversed] = axes_.at(axis);
    Index stride = 1;
    for (std::size_t later = dimension + 1; later < count.size(); ++later) {
      stride *= static_cast<Index>(count[later]);
    }
    if (is_reversed) first += (box.size(axis) - 1) * stride;
    strides.at(axis) = is_reversed ? -stride : stride;
  }
  std::vector<double> values;
  values.reserve(stored.size());
  for (Index k = 0; k < box.depth(); ++k) {
    for (Index j = 0; j < box.height(); ++j) {
      const Index row = first + j * strides[1] + k * strides[2];
      for (Index i = 0; i < box.width(); ++i) values.push_back(stored[row + i * strides[0]]);
    }
  }
  require_bounds(box, values);
  return values;
}

void VolumeFile::require_bounds(const Box3& box, const std::vector<double>& values) const {
  const double lowest = bounds_.lowest;
  const bool excludes_lowest = bounds_.excludes_lowest;
  const auto bad = std::ranges::find_if(values, [&](double value) {
    return !std::isfinite(value) || value < lowest || (excludes_lowest && value == lowest);
  });
  if (bad == values.end()) return;
  const Index place = bad - values.begin();
  const Index row = place / box.width();
  const std::string cell = fmt::format(
      "x = {}, y = {}{}", box.x0 + place % box.width(), box.y0 + row % box.height(),
      axes_[2].dimension < 0 ? "" : fmt::format(", z = {}", box.z0 + row / box.height()));
  refuse(fmt::format("is {} in the cell {}, but must be {}",
                     std::isnan(*bad) ? "NaN or missing" : fmt::format("{}", *bad), cell,
                     std::isfinite(*bad)
                         ? fmt::format("{} {}", excludes_lowest ? "above" : "at least", lowest)
                         : "a finite number"));
}

void VolumeFile::refuse(const std::string& reason) const {
  throw InputError({file_name_}, fmt::format("'{}' {}", variable_, reason));
}

}  // namespace miniapp::io

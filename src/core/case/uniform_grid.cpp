#include "miniapp/detail/core/case/uniform_grid.hpp"

#include <cmath>

#include <fmt/format.h>

#include "miniapp/detail/core/mesh/partition.hpp"

namespace miniapp {
namespace {

std::string key_of(int axis) { return fmt::format("mesh.{}", axis_names.at(axis)); }

Spacing spacing_of(const Parameters& parameters, const std::string& key, Index cells,
                   double default_end) {
  const std::vector<double> ends =
      parameters.has(key) ? parameters.reals(key) : std::vector{0.0, default_end};
  const double width = (ends[1] - ends[0]) / static_cast<double>(cells);
  if (width <= 0) {
    parameters.refuse(key, fmt::format("must rise, but goes from {} to {}", ends[0], ends[1]));
  }
  if (!std::isnormal(width * width)) {
    parameters.refuse(key, fmt::format("gives cells of width {}, which cannot be squared", width));
  }
  return {ends[0], width};
}

}  // namespace

UniformGrid::UniformGrid(const Parameters& parameters, double default_end)
    : dimensions(parameters.dimensions()),
      cells(dimensions == 3 ? parameters.extent<3>("mesh.cells")
                            : to_3d(parameters.extent<2>("mesh.cells"))) {
  if (dimensions == 2 && parameters.has("mesh.z")) {
    parameters.refuse("mesh.z", "needs three numbers in mesh.cells");
  }
  constexpr double most_cells = 1e18;
  if (static_cast<double>(cells.x * cells.y) * static_cast<double>(cells.z) > most_cells) {
    parameters.refuse("mesh.cells", fmt::format("may make {} cells at most", most_cells));
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    axes.at(axis) = spacing_of(parameters, key_of(axis), cells[axis], default_end);
  }
  if (!std::isnormal(cell_volume())) {
    parameters.refuse("mesh.cells", "gives cells whose volume is beyond double precision");
  }
}

std::vector<Axis> UniformGrid::output_axes(const std::string& units) const {
  std::vector<Axis> all;
  for (int axis = dimensions - 1; axis >= 0; --axis) {
    const auto [first, width] = axes.at(axis);
    all.push_back(Axis::uniform(axis_names.at(axis), units, cells[axis], first, width));
  }
  return all;
}

Extent3 UniformGrid::enlarge(Index factor, Setting& keys) const {
  const Extent3 more =
      dimensions == 3 ? enlarged(cells, factor) : to_3d(enlarged(from_3d<2>(cells), factor));
  std::vector<std::string> counts;
  for (int axis = 0; axis < dimensions; ++axis) {
    const Spacing& spacing = axes.at(axis);
    counts.push_back(std::to_string(more[axis]));
    keys.set(key_of(axis), Setting::list({fmt::format("{}", spacing.first),
                                          fmt::format("{}", spacing.vertex(more[axis]))},
                                         {}));
  }
  keys.set("mesh.cells", Setting::list(counts, {}));
  return more;
}

}  // namespace miniapp

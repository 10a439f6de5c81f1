#include "miniapp/detail/core/plugin/check_axes.hpp"

#include <algorithm>
#include <string>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

[[noreturn]] void refuse(const Variable& variable, const std::string& reason) {
  throw RunError(fmt::format("the variable '{}' has wrong axes: {}", variable.name, reason));
}

/// For each variable, the smallest box that holds cell (0, 0) and every rank's slab.
std::vector<Box> bounding_boxes(const std::vector<Variable>& variables, const Communicator& comm) {
  std::vector<Box> mine(variables.size());
  std::ranges::transform(variables, mine.begin(), [](const Variable& v) { return v.slab.box; });
  const std::vector<Box> all = comm.gather(mine);
  std::vector<Box> bounds(variables.size());
  comm.on_root([&] {
    if (all.size() != bounds.size() * comm.size()) {
      throw RunError("variables() must return the same variables on every rank");
    }
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Box& box = all[k];
      if (box.empty()) continue;
      Box& bound = bounds[k % bounds.size()];
      bound = {std::min(bound.x0, box.x0), std::max(bound.x1, box.x1), std::min(bound.y0, box.y0),
               std::max(bound.y1, box.y1)};
    }
  });
  comm.broadcast(bounds);
  return bounds;
}

void check_sizes(const Variable& variable, const Box& held, const Extent& mesh) {
  const std::vector<Axis>& axes = variable.axes;
  if (axes.size() != 1 && axes.size() != 2) {
    refuse(variable, fmt::format("it has {}, and must have one or two", axes.size()));
  }
  if (held.empty()) return;
  if (axes.size() == 1 && held.height() > 1) {
    refuse(variable, fmt::format("it has one, but its slab has {} rows; give two, as {{y, x}}",
                                 held.height()));
  }
  const Box shape{0, axes.back().size, 0, axes.size() == 2 ? axes.front().size : 1};
  // Slabs may leave gaps, as a time series does while it grows, but a field on the mesh has none.
  const bool is_field = axes.size() == 2 && held == box_of(mesh);
  if (is_field ? held == shape : held.clipped_to(shape) == held) return;
  const bool are_swapped = axes.size() == 2 && held == Box{0, shape.y1, 0, shape.x1};
  refuse(variable, fmt::format("they give {} row(s) of {} values, but its slabs cover rows {} to "
                               "{} and columns {} to {}{}",
                               shape.y1, shape.x1, held.y0, held.y1 - 1, held.x0, held.x1 - 1,
                               are_swapped ? "; x and y are swapped, so give them as {y, x}" : ""));
}

/// On a square mesh only the names show a swap.
void check_order(const Variable& variable) {
  if (variable.axes.size() != 2 || variable.axes[0].size != variable.axes[1].size) return;
  const std::string order = variable.axes[0].name + ", " + variable.axes[1].name;
  if (order == "x, y" || order == "lon, lat" || order == "longitude, latitude") {
    refuse(variable, fmt::format("{{{}}} are swapped; the axis of the rows comes first", order));
  }
}

/// A file holds the coordinates of each axis once, for all its variables.
void check_coordinates(const Variable& variable, const std::vector<Variable>& all) {
  for (const Axis& axis : variable.axes) {
    if (axis.size > 0 && !axis.centre) {
      refuse(variable, fmt::format("'{}' has no function for its coordinates", axis.name));
    }
    for (const Variable& other : all) {
      if ((variable.uses & other.uses & Variable::output) == 0) continue;
      for (const Axis& theirs : other.axes) {
        if (theirs.name != axis.name || theirs.size == axis.size) continue;
        refuse(variable, fmt::format("'{}' has the size {} here and {} in '{}'; axes of different "
                                     "sizes need different names",
                                     axis.name, axis.size, theirs.size, other.name));
      }
    }
  }
}

}  // namespace

void check_axes(const std::vector<Variable>& variables, const Extent& mesh,
                const Communicator& comm) {
  const std::vector<Box> held = bounding_boxes(variables, comm);
  comm.share_failure([&] {
    for (std::size_t k = 0; k < variables.size(); ++k) check_sizes(variables[k], held[k], mesh);
    for (const Variable& variable : variables) {
      // A checkpoint holds neither the names of axes nor their coordinates.
      if ((variable.uses & Variable::output) == 0) continue;
      check_order(variable);
      check_coordinates(variable, variables);
    }
  });
}

}  // namespace miniapp

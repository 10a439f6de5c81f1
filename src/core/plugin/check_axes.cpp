#include "miniapp/detail/core/plugin/check_axes.hpp"

#include <algorithm>
#include <string>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

[[noreturn]] void refuse(const Variable& variable, const std::string& reason) {
  throw RunError(fmt::format("the variable '{}' has wrong axes: {}", variable.name, reason));
}

/// For each variable, the smallest box that holds the first cell and every rank's slab.
std::vector<Box3> bounding_boxes(const std::vector<Variable>& variables, const Communicator& comm) {
  std::vector<Box3> mine(variables.size());
  std::ranges::transform(variables, mine.begin(), [](const Variable& v) { return v.slab.cells(); });
  const std::vector<Box3> all = comm.gather(mine);
  std::vector<Box3> bounds(variables.size());
  comm.on_root([&] {
    if (all.size() != bounds.size() * comm.size()) {
      throw RunError("variables() must return the same variables on every rank");
    }
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Box3& box = all[k];
      if (box.empty()) continue;
      Box3& bound = bounds[k % bounds.size()];
      for (int axis = 0; axis < 3; ++axis) {
        bound = bound.with(axis, std::min(bound.low(axis), box.low(axis)),
                           std::max(bound.high(axis), box.high(axis)));
      }
    }
  });
  comm.broadcast(bounds);
  return bounds;
}

void check_sizes(const Variable& variable, const Box3& held, const Extent3& mesh) {
  const std::size_t axes = variable.axes.size();
  if (axes < 1 || axes > 3) {
    refuse(variable, fmt::format("it has {}, and must have one, two or three", axes));
  }
  if (held.empty()) return;
  if (axes < 3 && held.depth() > 1) {
    refuse(variable,
           fmt::format("it has {}, but its slab has {} planes; give three, as {{z, y, x}}", axes,
                       held.depth()));
  }
  if (axes == 1 && held.height() > 1) {
    refuse(variable, fmt::format("it has one, but its slab has {} rows; give two, as {{y, x}}",
                                 held.height()));
  }
  const Box3 shape = box_of(variable.shape());
  // Slabs may leave gaps, as a time series does while it grows, but a field on the mesh has none.
  const bool is_field = axes > 1 && held == box_of(mesh);
  if (is_field ? held == shape : held.clipped_to(shape) == held) return;
  if (axes == 3) {
    refuse(variable,
           fmt::format("as {{z, y, x}} they give {} × {} × {} values, but its slabs cover "
                       "planes {} to {}, rows {} to {} and columns {} to {}",
                       shape.z1, shape.y1, shape.x1, held.z0, held.z1 - 1, held.y0, held.y1 - 1,
                       held.x0, held.x1 - 1));
  }
  const bool are_swapped = axes == 2 && held == Box3{0, shape.y1, 0, shape.x1, 0, 1};
  refuse(variable, fmt::format("they give {} row(s) of {} values, but its slabs cover rows {} to "
                               "{} and columns {} to {}{}",
                               shape.y1, shape.x1, held.y0, held.y1 - 1, held.x0, held.x1 - 1,
                               are_swapped ? "; x and y are swapped, so give them as {y, x}" : ""));
}

/// Between axes of one size, only the names show a swap.
void check_order(const Variable& variable) {
  const std::vector<Axis>& axes = variable.axes;
  for (auto slow = axes.begin(); slow != axes.end(); ++slow) {
    for (auto fast = slow + 1; fast != axes.end(); ++fast) {
      if (slow->size != fast->size) continue;
      const std::string order = slow->name + ", " + fast->name;
      if (order == "x, y" || order == "lon, lat" || order == "longitude, latitude") {
        refuse(variable,
               fmt::format("{{{}}} are swapped; the axis of the rows comes first", order));
      }
      if (axes.size() == 3 && (order == "x, z" || order == "y, z")) {
        refuse(variable, fmt::format("{{{}}} are swapped; give them as {{z, y, x}}", order));
      }
    }
  }
}

/// A file holds the coordinates of each axis once, for all its variables.
void check_coordinates(const Variable& variable, const std::vector<Variable>& all) {
  for (const Axis& axis : variable.axes) {
    if (axis.size > 0 && !axis.centre) {
      refuse(variable, fmt::format("'{}' has no function for its coordinates", axis.name));
    }
    if (!axis.labels.empty() && std::ssize(axis.labels) != axis.size) {
      refuse(variable, fmt::format("'{}' has the size {}, but {} labels", axis.name, axis.size,
                                   axis.labels.size()));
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

template <int D>
void check_axes(const std::vector<Variable>& variables, const ExtentOf<D>& mesh,
                const Communicator& comm) {
  const std::vector<Box3> held = bounding_boxes(variables, comm);
  comm.share_failure([&] {
    for (std::size_t k = 0; k < variables.size(); ++k) {
      check_sizes(variables[k], held[k], to_3d(mesh));
    }
    for (const Variable& variable : variables) {
      // A checkpoint holds neither the names of axes nor their coordinates.
      if ((variable.uses & Variable::output) == 0) continue;
      check_order(variable);
      check_coordinates(variable, variables);
    }
  });
}

template void check_axes(const std::vector<Variable>&, const Extent&, const Communicator&);
template void check_axes(const std::vector<Variable>&, const Extent3&, const Communicator&);

}  // namespace miniapp

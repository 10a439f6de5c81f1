#include "heat/region.hpp"

#include <algorithm>
#include <cmath>

namespace miniapp::heat {

Region::Region(const Parameters& state, const UniformGrid& grid)
    : axes_(grid.axes), box_(box_of(grid.cells)) {
  if (grid.dimensions == 2) {
    for (const char* key : {"z", "axis"}) {
      if (state.has(key)) state.refuse(key, "needs three numbers in mesh.cells");
    }
  }
  read_ranges(state, grid);
  if (state.has("centre") || state.has("radius") || state.has("axis"))
    read_round_shape(state, grid);
}

void Region::clip(int axis, Index first, Index end) {
  box_ = box_.with(axis, std::max(first, box_.low(axis)), std::min(end, box_.high(axis)));
  is_whole_mesh_ = false;
}

void Region::read_ranges(const Parameters& state, const UniformGrid& grid) {
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const char* key = axis_names.at(axis);
    if (!state.has(key)) continue;
    const std::vector<double> ends = state.reals(key);
    if (ends[1] <= ends[0]) {
      state.refuse(key, fmt::format("must rise, but goes from {} to {}", ends[0], ends[1]));
    }
    const auto first_from = [&](double end) {
      return first_where(grid.cells[axis],
                         [&](Index k) { return axes_.at(axis).centre(k) >= end; });
    };
    clip(axis, first_from(ends[0]), first_from(ends[1]));
  }
}

void Region::read_round_shape(const Parameters& state, const UniformGrid& grid) {
  for (const char* key : {"centre", "radius"}) {
    if (!state.has(key)) state.refuse(key, "is missing: a round state has a centre and a radius");
  }
  radius_ = state.real("radius");
  const bool is_cylinder = state.has("axis");
  const std::vector<double> centre = state.reals("centre");
  const int count = is_cylinder ? 2 : grid.dimensions;
  if (std::ssize(centre) != count) {
    state.refuse("centre", fmt::format("takes {} values {}", count,
                                       is_cylinder ? "in a cylinder: those across its axis"
                                                   : "on this mesh, or 2 with an axis in 3-D"));
  }
  auto coordinate = centre.begin();
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (is_cylinder && state.text("axis") == axis_names.at(axis)) continue;
    is_curved_.at(axis) = true;
    centre_.at(axis) = *coordinate++;
    clip(axis, first_where(grid.cells[axis], [&](Index k) { return offset(axis, k) >= -radius_; }),
         first_where(grid.cells[axis], [&](Index k) { return offset(axis, k) > radius_; }));
  }
}

bool Region::is_empty() const {
  if (box_.empty()) return true;
  const auto nearest = [&](int axis) {
    const Index low = box_.low(axis);
    const Index after =
        low + first_where(box_.size(axis) - 1, [&](Index k) { return offset(axis, low + k) >= 0; });
    const Index before = std::max(after - 1, low);
    return std::abs(offset(axis, before)) < std::abs(offset(axis, after)) ? before : after;
  };
  return !covers(nearest(0), nearest(1), nearest(2));
}

}  // namespace miniapp::heat

#include "tealeaf/warnings.hpp"

#include <algorithm>
#include <functional>

#include <miniapp/plugin.hpp>

#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

constexpr std::array<double, 3> no_bounds{};

/// Returns a warning about a state's shape, or nothing if the state does what it says.
std::string warning_about(const Shape& shape, const UniformGrid& grid) {
  if (CellMask(shape, grid).paints_nothing()) return "this state paints no cell";
  const bool is_3d = grid.dimensions == 3;
  const bool has_far_corner = shape.high != no_bounds;
  switch (shape.geometry) {
    case Geometry::rectangle: {
      const char* name = is_3d ? "cuboid" : "rectangle";
      if (!std::ranges::equal(shape.low, shape.high, std::less_equal())) {
        return fmt::format("this {}'s bounds are reversed, yet it paints the cells that hold them",
                           name);
      }
      return shape.radius != 0 ? fmt::format("a {}'s radius is ignored", name) : "";
    }
    case Geometry::circle:
      if (!has_far_corner) return "";
      return is_3d ? "a sphere's xmax, ymax and zmax are ignored; its centre is (xmin, ymin, zmin)"
                   : "a circle's xmax and ymax are ignored; its centre is (xmin, ymin)";
    case Geometry::point:
      if (!has_far_corner && shape.radius == 0) return "";
      return fmt::format("a point's xmax, ymax{} and radius are ignored", is_3d ? ", zmax" : "");
    default: return "";
  }
}

void warn_of_states(const Parameters& parameters, const Settings& settings) {
  const State& first = settings.states.front();
  if (parameters.text("states.0.geometry") != "everywhere" || first.shape.low != no_bounds ||
      first.shape.high != no_bounds || first.shape.radius != 0) {
    log::warn(
        first.origin.say("the first state fills the mesh, so its shape and bounds are ignored"));
  }
  for (const State& state : settings.states) {
    const std::string warning = warning_about(state.shape, settings.original);
    if (!warning.empty()) log::warn(state.origin.say(warning));
  }
}

}  // namespace

void warn_of_unused_keys(const Parameters& parameters, const Settings& settings) {
  warn_of_states(parameters, settings);
  const std::string& method = parameters.text("solver.method");
  const std::string& preconditioner = parameters.text("solver.preconditioner");
  const Origin& origin = parameters.origin("solver.preconditioner");
  if (preconditioner == "multigrid" && method != "cg") {
    log::warn(origin.say("multigrid runs inside CG, which takes the place of " + method));
  } else if (method == "jacobi" && preconditioner != "none") {
    log::warn(origin.say(
        fmt::format("Jacobi takes no preconditioner, so {} is ignored", preconditioner)));
  }
  if (settings.solver.tolerance >= 1) {
    log::warn(parameters.origin("solver.tolerance")
                  .say("a tolerance of 1 or more asks for no solve: it is a share of the first "
                       "residual, such as 1e-10"));
  }
}

}  // namespace miniapp::tealeaf

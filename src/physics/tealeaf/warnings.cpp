#include "tealeaf/warnings.hpp"

#include <miniapp/plugin.hpp>

#include "tealeaf/cell_mask.hpp"

namespace miniapp::tealeaf {
namespace {

/// Returns a warning about a state's shape, or nothing if the state does what it says.
std::string warning_about(const Shape& shape, const Settings& settings) {
  const bool has_far_corner = shape.xmax != 0 || shape.ymax != 0;
  if (CellMask(shape, settings).paints_nothing()) return "this state paints no cell";
  switch (shape.geometry) {
    case Geometry::rectangle:
      if (shape.xmax < shape.xmin || shape.ymax < shape.ymin) {
        return "this rectangle's bounds are reversed, yet it paints the cells that hold them";
      }
      return shape.radius != 0 ? "a rectangle's radius is ignored" : "";
    case Geometry::circle:
      return has_far_corner ? "a circle's xmax and ymax are ignored; its centre is (xmin, ymin)"
                            : "";
    case Geometry::point:
      return has_far_corner || shape.radius != 0 ? "a point's xmax, ymax and radius are ignored"
                                                 : "";
    default: return "";
  }
}

void warn_of_states(const Parameters& parameters, const Settings& settings) {
  const State& first = settings.states.front();
  const auto [geometry, xmin, xmax, ymin, ymax, radius] = first.shape;
  if (parameters.text("states.0.geometry") != "everywhere" || xmin != 0 || xmax != 0 || ymin != 0 ||
      ymax != 0 || radius != 0) {
    log::warn(
        first.origin.say("the first state fills the mesh, so its shape and bounds are ignored"));
  }
  for (const State& state : settings.states) {
    const std::string warning = warning_about(state.shape, settings);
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

#include "tealeaf/settings.hpp"

#include <algorithm>
#include <cmath>

#include <miniapp/plugin.hpp>

#include "tealeaf/legacy/test_problem.hpp"

namespace miniapp::tealeaf {
namespace {

using Names = std::vector<std::string>;

constexpr double default_length = 100;

// These lists follow the order of the enumerations. The last two geometries are aliases.
Names geometries() { return {"everywhere", "rectangle", "circle", "point", "cuboid", "sphere"}; }
Names methods() { return {"cg", "jacobi", "chebyshev", "ppcg"}; }
Names preconditioners() { return {"none", "jac_diag", "jac_block", "multigrid"}; }

template <class Enumeration>
Enumeration chosen(const Names& names, const std::string& name) {
  return static_cast<Enumeration>(std::find(names.begin(), names.end(), name) - names.begin());
}

Material material_of(const Parameters& record, bool inverts_density) {
  const double density = record.real("density");
  const double energy = record.real("energy");
  if (!std::isnormal(density) || !std::isnormal(1 / density)) {
    record.refuse("density",
                  fmt::format("is {}, which has no inverse in double precision", density));
  }
  if (energy > 0 && !std::isnormal(density * energy)) {
    record.refuse("energy", "times the density is beyond the range of double precision");
  }
  return {density, inverts_density ? density : 1 / density, density * energy};
}

Shape shape_of(const Parameters& record, bool is_first, int dimensions) {
  std::string name = record.text("geometry");
  const bool is_solid = name == "cuboid" || name == "sphere";
  if (dimensions == 2) {
    constexpr const char* needs_3d = "needs three numbers in mesh.cells";
    if (is_solid) record.refuse("geometry", fmt::format("{} {}", name, needs_3d));
    for (const char* key : {"zmin", "zmax"}) {
      if (record.has(key)) record.refuse(key, needs_3d);
    }
  }
  if (is_solid) name = name == "cuboid" ? "rectangle" : "circle";
  const auto geometry = chosen<Geometry>(geometries(), name);
  if (!is_first && geometry == Geometry::everywhere) {
    record.refuse("geometry",
                  fmt::format("must be {} or point in every state but the first",
                              dimensions == 3 ? "cuboid, sphere" : "rectangle, circle"));
  }
  const auto bound = [&](const char* key) { return record.has(key) ? record.real(key) : 0; };
  return {is_first ? Geometry::everywhere : geometry,
          {bound("xmin"), bound("ymin"), bound("zmin")},
          {bound("xmax"), bound("ymax"), bound("zmax")},
          record.real("radius")};
}

UniformGrid original_of(const Parameters& parameters, UniformGrid grid) {
  constexpr const char* key = "mesh.copies";
  if (!parameters.has(key)) return grid;
  const std::vector<Index> copies = parameters.integers(key);
  if (std::ssize(copies) != grid.dimensions) parameters.refuse(key, "needs a number for each axis");
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.cells[axis] % copies[axis] != 0) parameters.refuse(key, "must divide mesh.cells");
    grid.cells[axis] /= copies[axis];
  }
  return grid;
}

/// TeaLeaf takes the fourth root of the cells in 2-D, and the eighth in 3-D.
Index default_inner_steps(const UniformGrid& grid) {
  const double root = std::sqrt(std::sqrt(grid.count()));
  return 4 * static_cast<Index>(grid.dimensions == 3 ? std::sqrt(root) : root);
}

SolverSettings solver_of(const Parameters& parameters, const UniformGrid& grid) {
  auto preconditioning =
      chosen<Preconditioning>(preconditioners(), parameters.text("solver.preconditioner"));
  auto method = chosen<Method>(methods(), parameters.text("solver.method"));
  if (preconditioning == Preconditioning::multigrid) method = Method::cg;
  if (method == Method::jacobi) preconditioning = Preconditioning::none;
  return {.method = method,
          .preconditioning = preconditioning,
          .tolerance = parameters.real("solver.tolerance"),
          .max_iterations = parameters.integer("solver.max_iterations"),
          .fails_at_limit = parameters.text("solver.at_limit") == "fail",
          .restarts = parameters.text("solver.at_false_convergence") == "restart",
          .presteps = parameters.integer("solver.presteps"),
          .switch_below = parameters.real("solver.switch_below"),
          .inner_steps = parameters.has("solver.inner_steps")
                             ? parameters.integer("solver.inner_steps")
                             : default_inner_steps(grid),
          .allows_single = parameters.text("solver.inner_precision") == "auto",
          .mirrors_boundary = parameters.flag("solver.mirror_walls"),
          .recomputes_residual = parameters.flag("solver.recompute_residual"),
          .sweep_depth = static_cast<int>(parameters.integer("sweep.depth"))};
}

Key states_key() {
  return Key::records(
      "states",
      {Key::real("density", "Of the cells that it paints").above(0),
       Key::real("energy", "Specific energy").at_least(0),
       Key::choice("geometry", geometries(),
                   "The first state fills the mesh; the others need a shape")
           .by_default("everywhere"),
       Key::real("xmin", "Left edge of a rectangle; x of a centre or a point").by_default(0),
       Key::real("xmax", "Right edge of a rectangle").by_default(0),
       Key::real("ymin", "Lower edge of a rectangle; y of a centre or a point").by_default(0),
       Key::real("ymax", "Upper edge of a rectangle").by_default(0),
       Key::real("zmin", "Bottom of a cuboid; z of a centre or a point; 0 if left out").optional(),
       Key::real("zmax", "Top of a cuboid; 0 if left out").optional(),
       Key::real("radius", "Of a circle or a sphere").at_least(0).by_default(0)},
      "Materials, each painted over those before it");
}

}  // namespace

Settings::Settings(const Parameters& parameters)
    : grid(parameters, default_length),
      original(original_of(parameters, grid)),
      time_step(parameters.real("time.step")),
      end_time(parameters.real("time.end")),
      end_step(parameters.integer("time.max_steps")),
      solver(solver_of(parameters, original)),
      report{parameters.flag("report.tea_out"),          parameters.text("report.file"),
             parameters.integer("report.summary_every"), parameters.flag("report.residuals"),
             parameters.flag("report.profile"),          parameters.flag("output.quiet"),
             parameters.integer("report.vtk_every")},
      test_problem(parameters.integer("check.problem")) {
  const bool inverts_density = parameters.text("coefficient") == "inverse_density";
  double faces = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double width = grid.axes.at(axis).width;
    faces += 2 * (time_step / (width * width));
  }
  for (const Parameters& record : parameters.records("states")) {
    states.push_back({material_of(record, inverts_density),
                      shape_of(record, states.empty(), grid.dimensions), record.origin()});
    greatest_diagonal =
        std::max(greatest_diagonal, 1 + faces * states.back().material.conductivity);
  }
  if (states.empty()) parameters.refuse("states", "needs at least one state");
  if (!std::isfinite(greatest_diagonal)) {
    parameters.refuse("time.step",
                      "is so long for these cells and densities that the matrix overflows");
  }
  if (parameters.has("check.temperature")) {
    expected_temperature = parameters.real("check.temperature");
  } else if (test_problem > 0) {
    expected_temperature =
        (grid.dimensions == 3 ? published_temperatures_3d : published_temperatures)
            .at(test_problem - 1);
  }
  if (expected_temperature) *expected_temperature *= grid.count() / original.count();
}

double Settings::steps() const {
  return std::max(std::min(static_cast<double>(end_step), std::ceil(end_time / time_step)), 1.0);
}

std::string name_of(Method method) { return methods().at(static_cast<std::size_t>(method)); }

std::string name_of(Preconditioning preconditioning) {
  return preconditioners().at(static_cast<std::size_t>(preconditioning));
}

Schema schema() {
  return {
      Key::integer("mesh.cells", "Cells in x and y, and in z for a 3-D case")
          .list_of(2, 3)
          .at_least(1)
          .at_most(longest_side),
      Key::real("mesh.x", "The domain's ends in x").list_of(2).by_default({0, 100}),
      Key::real("mesh.y", "The domain's ends in y").list_of(2).by_default({0, 100}),
      Key::real("mesh.z", "The domain's ends in z; 0 and 100 if left out").list_of(2).optional(),
      Key::integer("mesh.copies",
                   "Mirror images of the first one, which the states paint, fill the mesh")
          .list_of(2, 3)
          .at_least(1)
          .optional(),
      states_key(),
      Key::choice("coefficient", {"density", "inverse_density"},
                  "The resistance to heat; with density, light material conducts well")
          .by_default("density"),
      Key::real("time.step", "Length of every step").above(0).by_default(0.1),
      Key::real("time.end", "The run ends with the step that passes this time")
          .at_least(0)
          .by_default(10)
          .adjustable(),
      Key::integer("time.max_steps", "Or after so many steps; one is always made")
          .at_least(0)
          .by_default(640000)
          .adjustable(),
      Key::choice("solver.method", methods(), "For each step's linear system").by_default("cg"),
      Key::choice("solver.preconditioner", preconditioners(),
                  "Jacobi ignores jac_diag and jac_block; multigrid always runs inside CG")
          .by_default("none"),
      Key::real("solver.tolerance", "On the residual, relative to the first of the step")
          .at_least(0)
          .by_default(1e-15),
      Key::integer("solver.max_iterations", "In one step")
          .at_least(1)
          .at_most(1e15)
          .by_default(10000)
          .adjustable(),
      Key::choice("solver.at_limit", {"fail", "warn"}, "When a solve has not converged by then")
          .by_default("fail")
          .adjustable(),
      Key::choice("solver.at_false_convergence", {"restart", "warn"},
                  "When a solve meets its tolerance, but its true residual or heat balance is off")
          .by_default("restart")
          .adjustable(),
      Key::integer("solver.presteps", "Chebyshev and PPCG take over from CG no sooner than this")
          .at_least(0)
          .by_default(25),
      Key::real("solver.switch_below", "And only once CG's absolute error is at most this")
          .at_least(0)
          .by_default(1),
      Key::integer("solver.inner_steps",
                   "Of PPCG; by default 4 times the fourth root of the cells, in 3-D the eighth")
          .at_least(0)
          .at_most(1e6)
          .optional(),
      Key::choice("solver.inner_precision", {"auto", "double"},
                  "Of PPCG's inner steps; auto takes single precision where that is enough")
          .by_default("auto"),
      Key::flag("solver.mirror_walls",
                "Count boundary faces in the diagonal of jac_diag and jac_block")
          .by_default(false),
      Key::flag("solver.recompute_residual", "Add each solve's true residual to tea.out")
          .by_default(false),
      sweep::depth_key(),
      Key::flag("report.tea_out", "Write TeaLeaf's log, tea.out, in the working folder")
          .by_default(false)
          .adjustable(),
      Key::text("report.file", "Another name for it, relative to the working folder")
          .by_default("tea.out")
          .adjustable(),
      Key::integer("report.summary_every", "Steps between its field summaries; 0 for none")
          .at_least(0)
          .by_default(10)
          .adjustable(),
      Key::flag("report.residuals", "Add the error at each convergence test to it")
          .by_default(false)
          .adjustable(),
      Key::flag("report.profile", "Add the times of the solves to it")
          .by_default(false)
          .adjustable(),
      Key::integer("report.vtk_every",
                   "Steps between TeaLeaf's VTK files in the working folder; 0 for none")
          .at_least(0)
          .by_default(0)
          .adjustable(),
      Key::integer("check.problem", "Expect the final temperature of this benchmark; 0 for none")
          .at_least(0)
          .at_most(published_temperatures.size())
          .by_default(0)
          .adjustable(),
      Key::real("check.temperature", "Expect this final temperature instead, to a relative 1e-5")
          .above(0)
          .optional()
          .adjustable(),
  };
}

void enlarge(const Parameters& parameters, Index factor, Setting& keys) {
  if (factor == 1) return;
  const Settings settings(parameters);
  const Extent3 cells = settings.grid.enlarge(factor, keys);
  std::vector<std::string> copies(settings.grid.dimensions);
  for (int axis = 0; axis < settings.grid.dimensions; ++axis) {
    copies[axis] = std::to_string(cells[axis] / settings.original.cells[axis]);
  }
  keys.set("mesh.copies", Setting::list(copies, {}));
}

}  // namespace miniapp::tealeaf

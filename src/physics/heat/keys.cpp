#include "heat/keys.hpp"

#include <miniapp/grid.hpp>

namespace miniapp::heat {
namespace {

std::vector<std::string> axes() { return {axis_names.begin(), axis_names.end()}; }

Key value_key(const QuantityKey& quantity) {
  Key key = Key::real(quantity.name, quantity.help).in(quantity.unit).optional();
  const auto [lowest, is_open] = quantity.bounds;
  if (lowest == io::VolumeBounds{}.lowest) return key;
  return is_open ? key.above(lowest) : key.at_least(lowest);
}

Key states_key() {
  std::vector<Key> members;
  members.reserve(quantities.size() + axis_names.size() + 3);
  for (const QuantityKey& quantity : quantities) members.push_back(value_key(quantity));
  for (const char* axis : axis_names) {
    members.push_back(Key::real(axis, fmt::format("The range of {} that it covers", axis))
                          .in("m")
                          .list_of(2)
                          .optional());
  }
  members.push_back(
      Key::real("centre", "Of a disc, a sphere or a cylinder").in("m").list_of(2, 3).optional());
  members.push_back(Key::real("radius", "Around the centre").in("m").above(0).optional());
  members.push_back(
      Key::choice("axis", axes(), "Of a cylinder, whose centre gives the other two coordinates")
          .optional());
  return Key::records("states", members, "Regions, each painted over the files and earlier states")
      .optional();
}

void add_file_keys(Schema& keys) {
  for (const QuantityKey& quantity : quantities) {
    const std::string section = fmt::format("files.{}.", quantity.name);
    keys.push_back(Key::path(section + "path", "An HDF5 or netCDF file with a value for each cell")
                       .optional());
    keys.push_back(
        Key::text(section + "variable", fmt::format("Its array; {} if left out", quantity.name))
            .optional());
  }
}

void add_boundary_keys(Schema& keys) {
  keys.push_back(
      Key::choice("boundaries.periodic", axes(), "The axes that wrap around").list_of().optional());
  for (const char* side : side_names) {
    const auto key = [&](const char* name, const char* help, const char* unit) {
      return Key::real(fmt::format("boundaries.{}.{}", side, name), help).in(unit).optional();
    };
    keys.push_back(key("temperature", "A fixed temperature (Dirichlet)", "K"));
    keys.push_back(key("flux", "Or a heat flux into the domain (Neumann)", "W/m²"));
    keys.push_back(
        key("transfer", "Or a heat transfer coefficient (Robin)", "W/(m² K)").at_least(0));
    keys.push_back(key("ambient", "Beyond it, if not the case's ambient", "K"));
  }
}

}  // namespace

Schema schema() {
  Schema keys{
      Key::integer("mesh.cells", "Cells in x and y, and in z for a 3-D case")
          .list_of(2, 3)
          .at_least(1)
          .at_most(longest_side),
      Key::real("mesh.x", "The domain's ends in x").in("m").list_of(2).by_default({0, 1}),
      Key::real("mesh.y", "The domain's ends in y").in("m").list_of(2).by_default({0, 1}),
      Key::real("mesh.z", "The domain's ends in z; 0 and 1 if left out")
          .in("m")
          .list_of(2)
          .optional(),
      states_key(),
      Key::real("ambient", "The temperature towards which cooling and transfer draw")
          .in("K")
          .by_default(0),
      Key::flag("time.steady", "Solve for the steady state, and make no time steps")
          .by_default(false),
      Key::real("time.step", "Length of a step").in("s").above(0).optional(),
      Key::real("time.end", "The run ends with the step that reaches this time")
          .in("s")
          .above(0)
          .optional()
          .adjustable(),
      Key::flag("time.end_exactly", "Shorten the last step, so that it ends at time.end")
          .by_default(false)
          .adjustable(),
      Key::integer("time.max_steps", "Or after so many steps").at_least(1).optional().adjustable(),
      Key::records("probes",
                   {Key::text("name", "For the results"),
                    Key::real("at", "A point in the domain").in("m").list_of(2, 3)},
                   "Points whose temperature is recorded after every step")
          .optional(),
      Key::choice("solver.preconditioner", {"multigrid", "diagonal", "none"}, "Of CG")
          .by_default("multigrid"),
      Key::real("solver.tolerance", "On the residual, relative to the first of the step")
          .above(0)
          .at_most(0.1)
          .by_default(1e-10),
      Key::integer("solver.max_iterations", "In one step; a solve that needs more ends the run")
          .at_least(1)
          .at_most(1e15)
          .by_default(10000)
          .adjustable(),
  };
  add_file_keys(keys);
  add_boundary_keys(keys);
  return keys;
}

}  // namespace miniapp::heat

#include "heat/case.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace miniapp::heat {
namespace {

constexpr const char* needs_3d = "needs three numbers in mesh.cells";

Distribution background_of(const Parameters& parameters, const QuantityKey& quantity,
                           const UniformGrid& grid) {
  const std::string path = fmt::format("files.{}.path", quantity.name);
  const std::string variable = fmt::format("files.{}.variable", quantity.name);
  if (!parameters.has(path)) {
    if (parameters.has(variable)) parameters.refuse(variable, "needs " + path);
    return {quantity.by_default};
  }
  const io::VolumeFile file(parameters.path(path),
                            parameters.has(variable) ? parameters.text(variable) : quantity.name,
                            quantity.bounds);
  file.require_cells(grid.cells, grid.dimensions);
  return {.file = file};
}

void paint_state(const Parameters& state, Case& problem) {
  const Region region(state, problem.grid);
  if (std::ranges::none_of(quantities, [&](const auto& key) { return state.has(key.name); })) {
    log::warn(state.origin().say("this state sets no quantity"));
  }
  if (region.is_empty()) {
    log::warn(state.origin().say("this state holds no cell's centre, so it paints nothing"));
    return;
  }
  for (std::size_t k = 0; k < quantities.size(); ++k) {
    const char* name = quantities.at(k).name;
    if (!state.has(name)) continue;
    Distribution& distribution = problem.distributions.at(k);
    if (!region.is_whole_mesh()) {
      distribution.patches.push_back({region, state.real(name)});
    } else if (distribution.file) {
      state.refuse(name, fmt::format("would cover all of files.{}; leave out one of them", name));
    } else {
      if (!distribution.patches.empty()) {
        log::warn(state.origin().say(
            fmt::format("this state fills the mesh, and hides the {} of earlier states", name)));
      }
      distribution = {state.real(name)};
    }
  }
}

Side side_of(const Parameters& parameters, int number, bool is_periodic, int dimensions) {
  const auto key = [&](const char* name) {
    return fmt::format("boundaries.{}.{}", side_names.at(number), name);
  };
  Side side{
      .kind = is_periodic ? Side::Kind::periodic : Side::Kind::flux,
      .ambient = parameters.real(parameters.has(key("ambient")) ? key("ambient") : "ambient")};
  std::string earlier = is_periodic ? "boundaries.periodic" : "";
  for (const auto& [name, kind] :
       {std::pair{"temperature", Side::Kind::temperature}, std::pair{"flux", Side::Kind::flux},
        std::pair{"transfer", Side::Kind::transfer}}) {
    if (!parameters.has(key(name))) continue;
    if (number >= 2 * dimensions) parameters.refuse(key(name), needs_3d);
    if (!earlier.empty()) {
      parameters.refuse(key(name),
                        fmt::format("conflicts with {}: a side has one condition", earlier));
    }
    earlier = key(name);
    side.kind = kind;
    side.value = parameters.real(earlier);
  }
  if (parameters.has(key("ambient")) && side.kind != Side::Kind::transfer) {
    parameters.refuse(key("ambient"), "needs " + key("transfer"));
  }
  return side;
}

std::array<Side, side_names.size()> sides_of(const Parameters& parameters, int dimensions) {
  constexpr const char* key = "boundaries.periodic";
  const auto is_periodic = [&](int axis) {
    return parameters.has(key) &&
           std::ranges::count(parameters.texts(key), axis_names.at(axis)) > 0;
  };
  if (dimensions == 2 && is_periodic(2)) parameters.refuse(key, fmt::format("z {}", needs_3d));
  std::array<Side, side_names.size()> sides{};
  for (int side = 0; side < std::ssize(sides); ++side) {
    sides.at(side) = side_of(parameters, side, is_periodic(side / 2), dimensions);
  }
  return sides;
}

Clock clock_of(const Parameters& parameters) {
  if (parameters.flag("time.steady")) return {};
  if (!parameters.has("time.step")) {
    parameters.refuse("time.step", "is missing; for a steady state, set time.steady to true");
  }
  Clock clock{.is_steady = false,
              .step = parameters.real("time.step"),
              .ends_exactly = parameters.flag("time.end_exactly")};
  if (parameters.has("time.max_steps")) clock.max_steps = parameters.integer("time.max_steps");
  if (parameters.has("time.end")) {
    clock.end = parameters.real("time.end");
  } else if (clock.ends_exactly || !parameters.has("time.max_steps")) {
    parameters.refuse("time.end", clock.ends_exactly ? "is missing, but time.end_exactly is set"
                                                     : "is missing, and so is time.max_steps");
  }
  constexpr double most_steps = 1e9;
  if (clock.steps_left(0, 0) > most_steps) {
    parameters.refuse("time.step", fmt::format("would take more than {:.0f} steps", most_steps));
  }
  return clock;
}

Probe probe_of(const Parameters& record, const UniformGrid& grid) {
  const std::vector<double> point = record.reals("at");
  if (std::ssize(point) != grid.dimensions) {
    record.refuse("at", fmt::format("takes {} values on this mesh", grid.dimensions));
  }
  Probe probe{record.text("name"), {}};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    // A point on a face belongs to the cell above it, however its coordinate was rounded.
    constexpr double slack = 1e-9;
    const Spacing& spacing = grid.axes.at(axis);
    const auto cells = static_cast<double>(grid.cells[axis]);
    const double place = (point[axis] - spacing.first) / spacing.width;
    if (place < -slack || place > cells * (1 + slack)) {
      record.refuse(
          "at", fmt::format("lies outside the domain, whose {} runs from {:g} to {:g}",
                            axis_names.at(axis), spacing.first, spacing.vertex(grid.cells[axis])));
    }
    probe.cell.at(axis) = static_cast<Index>(std::min(place + slack, cells - 1));
  }
  return probe;
}

std::vector<Probe> probes_of(const Parameters& parameters, const UniformGrid& grid) {
  std::vector<Probe> probes;
  std::set<std::string> names;
  for (const Parameters& record : parameters.records("probes")) {
    probes.push_back(probe_of(record, grid));
    const std::string& name = probes.back().name;
    if (name.empty() || name.find('\n') != std::string::npos) {
      record.refuse("name", "must be one line of text");
    }
    if (!names.insert(name).second) record.refuse("name", "is that of an earlier probe");
  }
  return probes;
}

Preconditioner preconditioner_of(const std::string& name) {
  if (name == "multigrid") return Preconditioner::multigrid;
  return name == "diagonal" ? Preconditioner::diagonal : Preconditioner::none;
}

}  // namespace

Case::Case(const Parameters& parameters)
    : grid(parameters, 1),
      ambient(parameters.real("ambient")),
      sides(sides_of(parameters, grid.dimensions)),
      clock(clock_of(parameters)),
      probes(probes_of(parameters, grid)),
      preconditioner(preconditioner_of(parameters.text("solver.preconditioner"))),
      tolerance(parameters.real("solver.tolerance")),
      max_iterations(parameters.integer("solver.max_iterations")),
      steady_origin(parameters.origin("time.steady")) {
  for (std::size_t k = 0; k < quantities.size(); ++k) {
    distributions.at(k) = background_of(parameters, quantities.at(k), grid);
  }
  for (const Parameters& state : parameters.records("states")) paint_state(state, *this);
}

}  // namespace miniapp::heat

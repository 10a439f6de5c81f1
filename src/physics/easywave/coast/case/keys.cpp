#include "easywave/coast/case/keys.hpp"

#include "easywave/coast/boundary.hpp"
#include "easywave/keys.hpp"
#include "easywave/nests/keys.hpp"

namespace miniapp::easywave::coast {

Schema nonlinear_keys() {
  Schema keys{
      Key::path("model.manning", "Manning's n, as a number or a grid; by default 0.025")
          .in("s/m^⅓")
          .at_least(0)
          .at_most(1),
      Key::real("model.sea_level", "The still sea's height above the relief's datum; by default 0")
          .in("m")
          .at_least(-11000)
          .at_most(9000),
      Key::real("model.dry_depth", "Shallower water does not flow; by default 0.001")
          .in("m")
          .at_least(1e-7)
          .at_most(1),
      Key::path("initial.surface", "A grid of the surface's height above the sea level, in m"),
      Key::path("initial.uplift",
                "A grid of a sudden rise of the ground and the water on it, in m"),
      Key::path("initial.east_velocity", "A grid of the velocity along x, in m/s"),
      Key::path("initial.north_velocity", "A grid of the velocity along y, in m/s"),
      Key::choice("results.maps", {"speed_max", "momentum_flux_max", "ssh_min", "ssh_max_time"},
                  "Further maps, each of which takes 4 bytes a cell")
          .list_of(),
      Key::real("results.wet_depth",
                "Shallower water counts as dry in the results; by default 10 × model.dry_depth")
          .in("m")
          .above(0)
          .at_most(100)};
  for (const char* side : side_names) {
    keys.push_back(Key::choice(fmt::format("boundary.{}", side), {"open", "wall", "wave", "level"},
                               "By default open; wave and level follow a series"));
    keys.push_back(Key::path(fmt::format("boundary.{}_series", side),
                             "Lines of a time in s and a height above the sea level in m"));
  }
  for (Key& key : keys) key.optional();
  return keys;
}

void refuse_idle_keys(const Parameters& parameters) {
  const auto refuse_if_given = [&](const std::string& key, const char* reason) {
    if (parameters.has(key)) parameters.refuse(key, reason);
  };
  if (!is_nonlinear(parameters)) {
    const char* const reason = "needs model.equations: nonlinear";
    for (const Key& key : nonlinear_keys()) {
      // The nests in a linear ocean are nonlinear, but they start at rest and have no boundary
      // keys.
      const bool serves_nests = key.name.starts_with("model.") || key.name.starts_with("results.");
      if (!serves_nests || !nests::has_nests(parameters)) refuse_if_given(key.name, reason);
    }
    if (is_cartesian(parameters)) parameters.refuse("grid.coordinates", reason);
    return;
  }
  const char* const linear_only = "belongs to the linear model alone";
  refuse_if_given("original.label", linear_only);
  refuse_if_given("model.edge", "belongs to the linear model; use the boundary keys");
  if (parameters.flag("model.latitude_shift"))
    parameters.refuse("model.latitude_shift", linear_only);
  if (parameters.real("ssh.arrival") < 0) {
    parameters.refuse("ssh.arrival", "must be a height in the nonlinear model, not a fraction");
  }
  if (!is_cartesian(parameters)) return;
  const char* const geographic_only = "needs geographic coordinates";
  for (const char* key : {"grid.longitudes", "grid.latitudes"})
    refuse_if_given(key, geographic_only);
  if (parameters.flag("model.coriolis")) parameters.refuse("model.coriolis", geographic_only);
  for (const char* key : {"source.faults", "source.file"}) {
    refuse_if_given(key, "needs geographic coordinates; give the uplift as initial.uplift");
  }
}

}  // namespace miniapp::easywave::coast

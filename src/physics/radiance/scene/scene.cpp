#include "radiance/scene/scene.hpp"

#include <algorithm>
#include <utility>

#include <miniapp/text.hpp>

#include "radiance/keys.hpp"
#include "radiance/scene/rays.hpp"
#include "radiance/scene/synthetic.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

/// A gas's name becomes part of the names of files and variables.
void read_gases(const Parameters& parameters, Scene& scene) {
  if (!parameters.has("gases")) return;
  for (const Setting& item : parameters.tree().find("gases")->children) {
    const std::string& gas = item.text;
    if (gas.empty() || gas.find_first_of(" \t/\"';=") != std::string::npos || gas.ends_with(',')) {
      throw InputError(item.origin,
                       fmt::format("'{}' is not the name of a gas: write one name, such "
                                   "as CO2, without quotes or a separator",
                                   gas));
    }
    if (scene.gas_number(gas) >= 0) {
      const std::string twice = fmt::format("the gas {} is named twice", gas);
      if (parameters.flag("contributions")) {
        throw InputError(item.origin, twice + ", but each contribution needs a name of its own");
      }
      scene.warnings.push_back(item.origin.say(twice + ", and both of its columns absorb"));
    }
    scene.gases.push_back(gas);
  }
}

/// A key that has a default cannot be refused, since a printed case has all of them.
void warn_of_idle_keys(const Parameters& parameters, Scene& scene) {
  const Schema schema = keys();
  const auto warn_if = [&](bool is_idle, const char* name, const char* reason) {
    if (!is_idle || !parameters.has(name)) return;
    const std::optional<Setting>& fallback = std::ranges::find(schema, name, &Key::name)->fallback;
    if (fallback && fallback->text == parameters.text(name)) return;
    scene.warnings.push_back(
        parameters.origin(name).say(fmt::format("{} is ignored {}", name, reason)));
  };
  warn_if(!parameters.has("channels.range"), "channels.count", "without channels.range");
  warn_if(parameters.has("rays.file"), "scan.rays", "with rays.file");
  warn_if(parameters.has("rays.file"), "scan.observer_altitude", "with rays.file");
  warn_if(parameters.text("tables.format") == "synthetic", "tables.base", "with synthetic tables");
  warn_if(!parameters.has("jacobian"), "jacobian_layout", "without jacobian");
}

void read_channels(const Parameters& parameters, Scene& scene) {
  if (chooses_first(parameters, "channels.wavenumbers", "channels.range")) {
    scene.wavenumbers = parameters.reals("channels.wavenumbers");
    if (scene.wavenumbers.empty()) parameters.refuse("channels.wavenumbers", "is empty");
  } else {
    const std::vector<double> ends = parameters.reals("channels.range");
    const Index count = parameters.integer("channels.count");
    for (Index k = 0; k < count; ++k) {
      scene.wavenumbers.push_back(evenly_spaced(ends[0], ends[1], k, count));
    }
  }
  scene.window_count = static_cast<int>(parameters.integer("atmosphere.windows"));
  scene.windows.resize(scene.channels());
  if (!parameters.has("channels.windows")) return;
  const std::vector<Index> windows = parameters.integers("channels.windows");
  if (std::ssize(windows) != scene.channels()) {
    parameters.refuse("channels.windows", "needs one value for each channel");
  }
  if (std::ranges::max(windows) >= scene.window_count) {
    parameters.refuse("channels.windows",
                      fmt::format("must be below atmosphere.windows, {}", scene.window_count));
  }
  scene.windows.assign(windows.begin(), windows.end());
}

void balance_profiles(const Parameters& parameters, Scene& scene) {
  for (Profile& profile : scene.profiles) {
    if (*scene.balance_altitude > profile.top()) {
      parameters.refuse("atmosphere.balance_altitude",
                        fmt::format("(HYDZ) is above the top of a profile, {} km", profile.top()));
    }
    make_hydrostatic(profile, *scene.balance_altitude, scene.gas_number("H2O"));
    const double pressure = profile(profile.from_below(0), column::pressure);
    if (pressure > 0 && range::pressure.holds(pressure)) continue;
    parameters.refuse("atmosphere.balance_altitude",
                      fmt::format("(HYDZ) gives {:g} hPa at {} km; check the pressure of the level "
                                  "that is nearest to it",
                                  pressure, profile.bottom()));
  }
}

/// With `in_outline`, a scan gets only one of its synthetic profiles.
void read_atmosphere(const Parameters& parameters, Scene& scene, bool in_outline) {
  if (chooses_first(parameters, "atmosphere.file", "atmosphere.synthetic_profiles")) {
    const std::filesystem::path file = parameters.path("atmosphere.file");
    scene.profiles = parse_atmosphere(read_typed_rows(file), file, scene.gases, scene.window_count,
                                      scene.warnings);
  } else {
    require_synthetic_gases(parameters, scene);
    const Index count = parameters.integer("atmosphere.synthetic_profiles");
    scene.profiles_in_each = in_outline && !parameters.has("rays.file") ? count : 1;
    scene.profiles = synthetic::atmosphere(static_cast<int>(count / scene.profiles_in_each),
                                           scene.gases, scene.window_count);
  }
  if (scene.balance_altitude) balance_profiles(parameters, scene);
}

void broadcast_scene(Scene& scene, const Communicator& comm) {
  std::size_t profiles = scene.profiles.size();
  comm.broadcast_value(profiles);
  scene.profiles.resize(profiles);
  for (Profile& profile : scene.profiles) {
    comm.broadcast_value(profile.columns);
    comm.broadcast(profile.values);
  }
  comm.broadcast(scene.listed.rays);
  comm.broadcast(scene.listed.masked);
  comm.broadcast(scene.listed_profiles);
  comm.broadcast(scene.expected_points);
  comm.broadcast_value(scene.scan);
  comm.broadcast_value(scene.profiles_in_each);
  comm.broadcast(scene.field_of_view);
}

}  // namespace

bool chooses_first(const Parameters& parameters, const char* first, const char* second) {
  if (parameters.has(first) && parameters.has(second)) {
    parameters.refuse(second, fmt::format("cannot go with {}", first));
  }
  if (!parameters.has(first) && !parameters.has(second)) {
    parameters.refuse(first, fmt::format("or {} must be given", second));
  }
  return parameters.has(first);
}

Ray Scene::ray(Index number) const {
  if (scan.rays == 0) return listed.rays[listing_of(number)];
  return scan.ray(number % scan.rays, profiles[profile_of(number)].time());
}

int Scene::profile_of(Index ray) const {
  return scan.rays == 0 ? listed_profiles[listing_of(ray)]
                        : static_cast<int>(listing_of(ray) / scan.rays);
}

double Scene::points_of(Index ray) const {
  if (scan.rays == 0) return expected_points[listing_of(ray)];
  const Index samples = std::ssize(expected_points) / std::ssize(profiles);
  const Index sample = ray % scan.rays * (samples - 1) / std::max<Index>(scan.rays - 1, 1);
  return expected_points[profile_of(ray) * samples + sample];
}

int Scene::gas_number(std::string_view name) const {
  const auto found = std::ranges::find(gases, lower_case(name), lower_case);
  return found == gases.end() ? -1 : static_cast<int>(found - gases.begin());
}

Scene load_scene(const Parameters& parameters, const Communicator& comm) {
  Scene scene;
  read_gases(parameters, scene);
  warn_of_idle_keys(parameters, scene);
  read_channels(parameters, scene);
  if (parameters.has("atmosphere.balance_altitude")) {
    scene.balance_altitude = parameters.real("atmosphere.balance_altitude");
  }
  scene.repeats = parameters.integer("rays.repeat");
  scene.tracing = {parameters.flag("tracing.refraction"), parameters.real("tracing.step"),
                   std::max(parameters.real("tracing.vertical_step"), 0.)};
  comm.on_root([&] {
    read_atmosphere(parameters, scene, /*in_outline=*/true);
    read_rays(parameters, scene);
    if (std::ranges::max(scene.expected_points) == 0) {
      scene.warnings.emplace_back("no ray passes through the atmosphere; altitudes are in km");
    }
    if (!parameters.has("field_of_view")) return;
    const std::filesystem::path file = parameters.path("field_of_view");
    scene.field_of_view = parse_weights(read_typed_rows(file), file, range::altitude_offset);
  });
  broadcast_scene(scene, comm);
  return scene;
}

Scene with_all_profiles(Scene outline, const Parameters& parameters, const Communicator& comm) {
  Scene scene = std::move(outline);
  scene.expected_points.clear();
  comm.on_root([&] {
    read_atmosphere(parameters, scene, /*in_outline=*/false);
    read_rays(parameters, scene);
  });
  broadcast_scene(scene, comm);
  return scene;
}

void require_synthetic_gases(const Parameters& parameters, const Scene& scene) {
  const std::vector<std::string> known = synthetic::gases();
  for (const std::string& gas : scene.gases) {
    if (std::ranges::find(known, lower_case(gas), lower_case) != known.end()) continue;
    parameters.refuse(
        "gases", fmt::format("has {}, but synthetic data exist only for {}", gas, join(known)));
  }
}

}  // namespace miniapp::radiance

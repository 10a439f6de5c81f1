#include "physics/radiance/scene.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "physics/radiance/field_of_view.hpp"
#include "physics/radiance/rows.hpp"
#include "physics/radiance/synthetic.hpp"

namespace miniapp::radiance {
namespace {

/// True for the first of two keys, of which a case must give just one.
bool chooses_first(const Parameters& parameters, const char* first, const char* second) {
  if (parameters.has(first) && parameters.has(second)) {
    parameters.refuse(second, fmt::format("cannot go with {}", first));
  }
  if (!parameters.has(first) && !parameters.has(second)) {
    parameters.refuse(first, fmt::format("or {} must be given", second));
  }
  return parameters.has(first);
}

std::vector<double> evenly_spaced(const std::vector<double>& ends, Index count) {
  std::vector<double> values{ends[0]};
  for (Index k = 1; k < count; ++k)
    values.push_back(ends[0] + (ends[1] - ends[0]) * k / (count - 1));
  return values;
}

void read_channels(const Parameters& parameters, Scene& scene) {
  if (chooses_first(parameters, "channels.wavenumbers", "channels.range")) {
    scene.wavenumbers = parameters.reals("channels.wavenumbers");
    if (scene.wavenumbers.empty()) parameters.refuse("channels.wavenumbers", "is empty");
  } else {
    scene.wavenumbers =
        evenly_spaced(parameters.reals("channels.range"), parameters.integer("channels.count"));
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

void read_atmosphere(const Parameters& parameters, Scene& scene) {
  if (chooses_first(parameters, "atmosphere.file", "atmosphere.synthetic_profiles")) {
    const std::filesystem::path file = parameters.path("atmosphere.file");
    scene.profiles = parse_atmosphere(read_text(file, data_file_limit), file,
                                      static_cast<int>(scene.gases.size()), scene.window_count);
  } else {
    require_synthetic_gases(parameters, scene);
    scene.profiles =
        synthetic::atmosphere(static_cast<int>(parameters.integer("atmosphere.synthetic_profiles")),
                              scene.gases, scene.window_count);
  }
  if (!scene.balance_altitude) return;
  for (Profile& profile : scene.profiles) {
    balance(profile, *scene.balance_altitude, scene.gas_number("H2O"));
  }
}

/// One scan through each profile.
std::vector<Ray> scans(const Parameters& parameters, const std::vector<Profile>& profiles) {
  const bool is_limb = chooses_first(parameters, "scan.limb", "scan.nadir");
  const double observer = parameters.real("scan.observer_altitude");
  const std::vector<double> ends = parameters.reals(is_limb ? "scan.limb" : "scan.nadir");
  if (is_limb && std::ranges::max(ends) >= observer) {
    parameters.refuse("scan.limb", fmt::format("must stay below the observer, at {} km", observer));
  }
  const Index count = parameters.integer("scan.rays");
  if (count * std::ssize(profiles) > longest_side) {
    parameters.refuse("scan.rays", fmt::format("makes over {} rays", longest_side));
  }
  std::vector<Ray> rays;
  for (const Profile& profile : profiles) {
    for (const double aim : evenly_spaced(ends, count)) {
      rays.push_back(is_limb ? limb_ray(observer, aim) : nadir_ray(observer, aim));
      rays.back().time = profile.time();
      rays.back().line = parameters.origin("scan").line;
    }
  }
  return rays;
}

void admit_ray(const Ray& ray, const std::string& source, Scene& scene) {
  const auto refuse = [&](const std::string& reason) {
    throw InputError({source, ray.line}, reason);
  };
  const int number = profile_at(scene.profiles, ray.time).value_or(-1);
  if (number < 0) {
    refuse(fmt::format("the ray has no profile: none of the {} has its time, {}",
                       scene.profiles.size(), ray.time));
  }
  const Profile& profile = scene.profiles[number];
  if (ray.observer.altitude < profile.bottom()) {
    refuse(fmt::format("the observer, at {} km, is below the profile's lowest level, {} km",
                       ray.observer.altitude, profile.bottom()));
  }
  constexpr double millimetre = 1e-6;
  if (distance_between(ray.observer, ray.view) < millimetre) {
    refuse("the ray has no direction: its view point is at the observer");
  }
  const double points =
      expected_points(ray.observer, ray.view, profile.bottom(), profile.top(), scene.tracing);
  if (!(points <= most_points)) {
    refuse(fmt::format("the ray would have {:.0f} points, and the limit is {}; take longer steps",
                       points, most_points));
  }
  scene.listed_profiles.push_back(number);
  scene.listed_points.push_back(points);
}

void read_rays(const Parameters& parameters, Scene& scene) {
  std::string source = parameters.origin("scan").source;
  if (parameters.has("scan.limb") || parameters.has("scan.nadir")) {
    if (parameters.has("rays.file")) parameters.refuse("rays.file", "cannot go with a scan");
    scene.listed.rays = scans(parameters, scene.profiles);
  } else if (parameters.has("rays.file")) {
    source = parameters.text("rays.file");
    scene.listed = parse_observations(read_text(source, data_file_limit), source, scene.channels());
  } else {
    parameters.refuse("rays.file", "or scan.limb or scan.nadir must be given");
  }
  if (scene.rays() > longest_side) {
    parameters.refuse("rays.repeat", fmt::format("makes over {} rays", longest_side));
  }
  for (const Ray& ray : scene.listed.rays) admit_ray(ray, source, scene);

  if (!parameters.has("field_of_view")) return;
  const std::filesystem::path file = parameters.path("field_of_view");
  scene.field_of_view = parse_weights(read_text(file, data_file_limit), file, "altitude offset");
  require_scans(scene.listed.rays, source);
}

void share_files(Scene& scene, const Communicator& comm) {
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
  comm.broadcast(scene.listed_points);
  comm.broadcast(scene.field_of_view);
}

}  // namespace

int Scene::gas_number(std::string_view name) const {
  const auto found = std::ranges::find(gases, lower_case(name), lower_case);
  return found == gases.end() ? -1 : static_cast<int>(found - gases.begin());
}

Scene load_scene(const Parameters& parameters, const Communicator& comm) {
  Scene scene;
  if (parameters.has("gases")) scene.gases = parameters.texts("gases");
  read_channels(parameters, scene);
  if (parameters.has("atmosphere.balance_altitude")) {
    scene.balance_altitude = parameters.real("atmosphere.balance_altitude");
  }
  scene.repeats = parameters.integer("rays.repeat");
  scene.tracing = {parameters.flag("tracing.refraction"), parameters.real("tracing.step"),
                   std::max(parameters.real("tracing.vertical_step"), 0.)};
  comm.on_root([&] {
    read_atmosphere(parameters, scene);
    read_rays(parameters, scene);
  });
  share_files(scene, comm);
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

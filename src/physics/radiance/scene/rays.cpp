#include "radiance/scene/rays.hpp"

#include <algorithm>

#include "radiance/scene/field_of_view.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

/// Returns the number of the ray's profile.
int admit_ray(const Ray& ray, const std::string& source, Scene& scene) {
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
  scene.expected_points.push_back(points);
  return number;
}

void require_few_rays(const Parameters& parameters, const char* key, Index rays) {
  if (rays > longest_side) parameters.refuse(key, fmt::format("makes over {} rays", longest_side));
}

/// The rays are worked out when they are needed. Long scans are checked, and their costs
/// estimated, on a sample that includes both ends.
void read_scan(const Parameters& parameters, Scene& scene) {
  if (parameters.has("rays.file")) parameters.refuse("rays.file", "cannot go with a scan");
  const bool is_limb = chooses_first(parameters, "scan.limb", "scan.nadir");
  const double observer = parameters.real("scan.observer_altitude");
  const std::vector<double> ends = parameters.reals(is_limb ? "scan.limb" : "scan.nadir");
  if (is_limb && std::ranges::max(ends) >= observer) {
    parameters.refuse("scan.limb", fmt::format("must stay below the observer, at {} km", observer));
  }
  const Index rays = parameters.integer("scan.rays");
  scene.scan = {rays, is_limb, observer, ends[0], ends[1]};
  require_few_rays(parameters, "scan.rays", scene.listings() * scene.profiles_in_each);

  constexpr Index most_samples = 1 << 17;
  const Index samples =
      std::min(rays, std::max<Index>(most_samples / std::ssize(scene.profiles), 2));
  const Origin& origin = parameters.origin("scan");
  std::vector<Ray> sample(samples);
  for (const Profile& profile : scene.profiles) {
    for (Index k = 0; k < samples; ++k) {
      sample[k] = scene.scan.ray(k * (rays - 1) / std::max<Index>(samples - 1, 1), profile.time());
      sample[k].line = origin.line;
      admit_ray(sample[k], origin.source, scene);
    }
  }
  if (parameters.has("field_of_view")) require_scans(sample, origin.source);
}

void read_listed_rays(const Parameters& parameters, Scene& scene) {
  const std::string& file = parameters.text("rays.file");
  scene.listed = parse_observations(read_typed_rows(file), file, scene.channels());
  for (const Ray& ray : scene.listed.rays) {
    scene.listed_profiles.push_back(admit_ray(ray, file, scene));
  }
  if (parameters.has("field_of_view")) require_scans(scene.listed.rays, file);
}

}  // namespace

void read_rays(const Parameters& parameters, Scene& scene) {
  if (parameters.has("scan.limb") || parameters.has("scan.nadir")) {
    read_scan(parameters, scene);
  } else if (parameters.has("rays.file")) {
    read_listed_rays(parameters, scene);
  } else {
    parameters.refuse("rays.file", "or scan.limb or scan.nadir must be given");
  }
  require_few_rays(parameters, "rays.repeat", scene.rays() * scene.profiles_in_each);
}

}  // namespace miniapp::radiance

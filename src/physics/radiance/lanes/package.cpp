#include "radiance/lanes/package.hpp"

#include <cmath>
#include <map>
#include <tuple>

namespace miniapp::radiance {
namespace {

Level level_of(const Profile& profile, int level, int above) {
  const double rise = profile(above, column::altitude) - profile(level, column::altitude);
  const double p = profile(level, column::pressure);
  const double p_above = profile(above, column::pressure);
  const double t = profile(level, column::temperature);
  const bool is_exponential = p > 0 && p_above > 0;
  return {.altitude = profile(level, column::altitude),
          .pressure = p,
          .pressure_slope = (is_exponential ? std::log(p_above / p) : p_above - p) / rise,
          .temperature = t,
          .temperature_slope = (profile(above, column::temperature) - t) / rise,
          .is_exponential = is_exponential};
}

void add_profile(Package& package, const Profile& profile) {
  for (int n = 0; n < profile.levels(); ++n) {
    const int level = profile.from_below(n);
    const int neighbour = profile.from_below(n + 1 < profile.levels() ? n + 1 : n - 1);
    package.levels.push_back(level_of(profile, level, neighbour));
    for (int which = column::first_gas; which < profile.columns; ++which) {
      package.amounts.push_back(profile(level, which));
    }
  }
}

/// Changes a profile for a Jacobian or a contribution. The hydrostatic balance is applied
/// afterwards, as if the atmosphere's file had been changed.
Profile changed_for(const Job& job, Profile profile, const Scene& scene, const Jobs& jobs) {
  if (job.element != Job::none) {
    const StateElement& element = jobs.state()[job.element];
    profile(element.level, element.column) += element.step;
  } else {
    const auto gases = static_cast<int>(scene.gases.size());
    for (int which = column::first_gas; which < profile.columns; ++which) {
      if (std::min(which - column::first_gas, gases) == job.contribution) continue;
      for (int level = 0; level < profile.levels(); ++level) profile(level, which) = 0;
    }
  }
  if (scene.balance_altitude)
    make_hydrostatic(profile, *scene.balance_altitude, scene.gas_number("H2O"));
  return profile;
}

}  // namespace

Package pack(std::span<const Index> numbers, const Scene& scene, const Jobs& jobs) {
  Package package;
  package.jobs.assign(numbers.begin(), numbers.end());
  package.sights.reserve(numbers.size());
  package.has_continua = jobs[numbers.front()].contribution == Job::none;
  std::map<std::tuple<int, int, int>, int> first_levels;
  for (const Index number : numbers) {
    const Job job = jobs[number];
    const int profile = scene.profile_of(job.ray);
    const auto [first_level, is_new] = first_levels.try_emplace(
        {profile, job.element, job.contribution}, static_cast<int>(package.levels.size()));
    if (is_new && number < scene.rays()) {
      add_profile(package, scene.profiles[profile]);
    } else if (is_new) {
      add_profile(package, changed_for(job, scene.profiles[profile], scene, jobs));
    }
    const Ray ray = scene.ray(job.ray);
    package.sights.push_back(
        {ray.observer, ray.view, first_level->second, scene.profiles[profile].levels()});
  }
  return package;
}

}  // namespace miniapp::radiance

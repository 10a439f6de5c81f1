#include "radiance/lanes/jobs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <miniapp/text.hpp>

namespace miniapp::radiance {
namespace {

int first_window(const Scene& scene) {
  return column::first_gas + static_cast<int>(scene.gases.size());
}

/// Returns the step of a forward difference. These are JURASSIC's, so that the Jacobians agree.
double step_for(const Scene& scene, int which, double value) {
  if (which == column::pressure) return std::max(0.01 * std::abs(value), 1e-7);
  if (which == column::temperature) return 1;
  return which < first_window(scene) ? std::max(0.01 * std::abs(value), 1e-15) : 1e-4;
}

int column_of(const Parameters& range, const Scene& scene) {
  const std::string& wanted = range.text("quantity");
  std::vector<std::string> names;
  for (int which = column::pressure; which < scene.profiles.front().columns; ++which) {
    names.push_back(quantity_name(scene, which));
    if (lower_case(names.back()) == lower_case(wanted)) return which;
  }
  range.refuse("quantity", fmt::format("must be one of {}, not '{}'", join(names), wanted));
}

std::vector<StateElement> state_vector(const Parameters& parameters, const Scene& scene,
                                       std::vector<std::string>& warnings) {
  std::vector<std::vector<std::vector<double>>> ranges(scene.profiles.front().columns);
  for (const Parameters& range : parameters.records("jacobian")) {
    ranges[column_of(range, scene)].push_back(range.reals("altitudes"));
  }
  std::vector<StateElement> state;
  for (int which = column::pressure; which < std::ssize(ranges); ++which) {
    for (int number = 0; number < std::ssize(scene.profiles); ++number) {
      const Profile& profile = scene.profiles[number];
      for (int level = 0; level < profile.levels(); ++level) {
        const double z = profile(level, column::altitude);
        const auto holds_level = [z](const auto& ends) { return ends[0] <= z && z <= ends[1]; };
        if (std::ranges::none_of(ranges[which], holds_level)) continue;
        state.push_back({number, level, which, step_for(scene, which, profile(level, which))});
      }
    }
  }
  if (state.empty() && (parameters.has("jacobian") || parameters.has("files.kernel"))) {
    parameters.refuse("jacobian",
                      "has no level of the atmosphere in its ranges of altitude (in a control "
                      "file, RETT_ZMIN to RETT_ZMAX and the like)");
  }
  for (const Parameters& range : parameters.records("jacobian")) {
    const int which = column_of(range, scene);
    const std::vector<double> ends = range.reals("altitudes");
    const auto is_in_range = [&](const StateElement& element) {
      const double z = scene.profiles[element.profile](element.level, column::altitude);
      return element.column == which && ends[0] <= z && z <= ends[1];
    };
    if (std::ranges::any_of(state, is_in_range)) continue;
    warnings.push_back(range.origin().say(
        fmt::format("the Jacobian leaves out {}: no level lies from {} up to {} km",
                    range.text("quantity"), ends[0], ends[1])));
  }
  return state;
}

}  // namespace

std::string quantity_name(const Scene& scene, int which_column) {
  if (which_column == column::pressure) return "PRESSURE";
  if (which_column == column::temperature) return "TEMPERATURE";
  if (which_column < first_window(scene)) return scene.gases[which_column - column::first_gas];
  return fmt::format("EXTINCT_WINDOW_{}", which_column - first_window(scene));
}

std::vector<std::vector<int>> elements_by_profile(const Scene& scene,
                                                  const std::vector<StateElement>& state) {
  std::vector<std::vector<int>> elements(scene.profiles.size());
  for (int k = 0; k < std::ssize(state); ++k) elements[state[k].profile].push_back(k);
  return elements;
}

Index most_elements(const std::vector<std::vector<int>>& by_profile) {
  Index most = 0;
  for (const std::vector<int>& elements : by_profile) most = std::max(most, std::ssize(elements));
  return most;
}

std::vector<std::string> contribution_names(const Parameters& parameters,
                                            std::vector<std::string> gases) {
  if (!parameters.flag("contributions")) return {};
  gases.emplace_back("EXTINCT");
  return gases;
}

Jobs::Jobs(const Parameters& parameters, const Scene& scene)
    : state_(state_vector(parameters, scene, warnings_)),
      contributions_(contribution_names(parameters, scene.gases)),
      listed_rays_(scene.listings()),
      scan_rays_(scene.scan.rays),
      listings_(scene.profiles.size()),
      first_jobs_{scene.rays()} {
  if (state_.empty()) return;
  for (Index ray = 0; ray < std::ssize(scene.listed_profiles); ++ray) {
    listings_[scene.listed_profiles[ray]].push_back(ray);
  }
  for (const StateElement& element : state_) {
    first_jobs_.push_back(first_jobs_.back() + scene.repeats * rays_through(element.profile));
  }
}

Job Jobs::operator[](Index number) const {
  const Index rays = first_jobs_.front();
  if (number < rays) return {number};
  if (const Index past = number - first_jobs_.back(); past >= 0) {
    return {.ray = past % rays, .contribution = static_cast<int>(past / rays)};
  }
  const auto first = std::ranges::upper_bound(first_jobs_, number) - 1;
  const auto element = static_cast<int>(first - first_jobs_.begin());
  const int profile = state_[element].profile;
  const Index repeat = (number - *first) / rays_through(profile);
  const Index place = (number - *first) % rays_through(profile);
  const Index listing = scan_rays_ > 0 ? profile * scan_rays_ + place : listings_[profile][place];
  return {repeat * listed_rays_ + listing, element};
}

}  // namespace miniapp::radiance

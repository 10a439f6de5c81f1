#pragma once

#include <string>
#include <vector>

#include "radiance/scene/scene.hpp"

namespace miniapp::radiance {

/// An element of the state vector: a value of the atmosphere that a Jacobian varies.
struct StateElement {
  int profile;
  int level;
  int column;
  double step;
};

/// The numbers in the state vector of each profile's elements, which rise.
std::vector<std::vector<int>> elements_by_profile(const Scene& scene,
                                                  const std::vector<StateElement>& state);
/// Of any one profile.
Index most_elements(const std::vector<std::vector<int>>& by_profile);

/// The gases, and EXTINCT; none if the case wants no contributions.
std::vector<std::string> contribution_names(const Parameters& parameters,
                                            std::vector<std::string> gases);

/// As a kernel file names it.
std::string quantity_name(const Scene& scene, int which_column);

/// One ray through one atmosphere.
struct Job {
  static constexpr int none = -1;

  Index ray;
  int element = none;  ///< Of the state vector, which is perturbed.
  /// The gas that absorbs alone, or the number of gases for the extinction alone.
  int contribution = none;
};

/// All that a run computes, numbered: first every ray, then for each state element the rays
/// through its profile, then for each contribution every ray again.
class Jobs {
public:
  Jobs(const Parameters& parameters, const Scene& scene);

  [[nodiscard]] Index size() const { return first_of_contribution(std::ssize(contributions_)); }
  [[nodiscard]] Job operator[](Index number) const;
  /// In JURASSIC's order: by quantity, then as in the file. Empty without a Jacobian.
  [[nodiscard]] const std::vector<StateElement>& state() const { return state_; }
  [[nodiscard]] const std::vector<std::string>& contributions() const { return contributions_; }
  [[nodiscard]] Index first_of_contribution(Index number) const {
    return first_jobs_.back() + number * first_jobs_.front();
  }
  /// All the jobs together have this many distinct profiles.
  [[nodiscard]] Index profiles() const {
    return std::ssize(listings_) * (1 + std::ssize(contributions_)) + std::ssize(state_);
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
  [[nodiscard]] Index rays_through(int profile) const {
    return scan_rays_ + std::ssize(listings_[profile]);
  }

  std::vector<std::string> warnings_;
  std::vector<StateElement> state_;
  std::vector<std::string> contributions_;
  Index listed_rays_;
  Index scan_rays_;
  std::vector<std::vector<Index>> listings_;  ///< Of each profile's rays, unless they are a scan.
  std::vector<Index> first_jobs_;             ///< By element, and one more.
};

}  // namespace miniapp::radiance

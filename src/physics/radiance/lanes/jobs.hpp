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

/// Lists, for each profile, the positions of its elements in the state vector, in rising order.
std::vector<std::vector<int>> elements_by_profile(const Scene& scene,
                                                  const std::vector<StateElement>& state);
/// Returns the most elements that any one profile has.
Index most_elements(const std::vector<std::vector<int>>& by_profile);

/// Returns the gases and EXTINCT, or nothing if the case wants no contributions.
std::vector<std::string> contribution_names(const Parameters& parameters,
                                            std::vector<std::string> gases);

/// Returns the name that a kernel file gives to a column of the atmosphere.
std::string quantity_name(const Scene& scene, int which_column);

/// One ray through one atmosphere.
struct Job {
  static constexpr int none = -1;

  Index ray;
  /// The element of the state vector that is perturbed.
  int element = none;
  /// The gas that absorbs alone, or the number of gases for the extinction alone.
  int contribution = none;
};

/// Numbers all that a run computes: first every ray, then for each state element the rays through
/// its profile, then for each contribution every ray again.
class Jobs {
public:
  Jobs(const Parameters& parameters, const Scene& scene);

  [[nodiscard]] Index size() const { return first_of_contribution(std::ssize(contributions_)); }
  [[nodiscard]] Job operator[](Index number) const;
  /// The elements are in JURASSIC's order: by quantity, then as in the file. Without a Jacobian
  /// there are none.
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
  /// The positions of each profile's rays in the list of rays. A scan has no such list.
  std::vector<std::vector<Index>> listings_;
  /// The first job of each element, followed by the end of the last.
  std::vector<Index> first_jobs_;
};

}  // namespace miniapp::radiance

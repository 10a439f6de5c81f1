#pragma once

#include <string>
#include <vector>

#include "physics/radiance/scene.hpp"

namespace miniapp::radiance {

/// An element of the state vector: a value of the atmosphere that a Jacobian varies.
struct StateElement {
  int profile;
  int level;
  int column;
  double step;
};

/// In JURASSIC's order: by quantity, then as in the file. Empty if the case wants no Jacobian.
std::vector<StateElement> state_vector(const Parameters& parameters, const Scene& scene);

/// As a kernel file names it.
std::string quantity_name(const Scene& scene, int which_column);

/// One ray through one atmosphere.
struct Job {
  static constexpr int unperturbed = -1;

  Index ray;
  int element;  ///< Of the state vector.
};

/// All that a run computes, numbered: first every ray, then for each state element the rays
/// through its profile.
class Jobs {
public:
  Jobs(const Scene& scene, std::vector<StateElement> state);

  [[nodiscard]] Index size() const { return first_jobs_.back(); }
  [[nodiscard]] Job operator[](Index number) const;
  [[nodiscard]] const std::vector<StateElement>& state() const { return state_; }
  /// The unperturbed run and those of the state elements have this many distinct profiles.
  [[nodiscard]] Index profiles() const { return std::ssize(listings_) + std::ssize(state_); }

private:
  std::vector<StateElement> state_;
  Index listed_rays_;
  std::vector<std::vector<Index>> listings_;  ///< Of each profile's rays.
  std::vector<Index> first_jobs_;             ///< By element, and one more.
};

}  // namespace miniapp::radiance

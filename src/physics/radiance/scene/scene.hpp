#pragma once

#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

#include "radiance/scene/atmosphere.hpp"
#include "radiance/scene/observations.hpp"
#include "radiance/scene/weights.hpp"

namespace miniapp::radiance {

/// A scene is the atmosphere and the observation geometry: all of a case but its spectroscopy.
/// Every rank has the whole of it.
struct Scene {
  std::vector<std::string> gases;
  std::vector<double> wavenumbers;  ///< By channel.
  std::vector<int> windows;         ///< By channel: which of the extinctions it takes.
  int window_count = 0;

  std::vector<Profile> profiles;  ///< Balanced, if there is a `balance_altitude`.
  std::optional<double> balance_altitude;

  /// In an outline, each profile stands for this many, which differ only in their values.
  Index profiles_in_each = 1;

  /// The run's rays are a scan through each profile, or else those listed, `repeats` times over.
  Scan scan;
  Observations listed;
  Index repeats = 1;
  std::vector<int> listed_profiles;
  /// The estimated points of each listed ray, or of evenly spaced samples of each scan.
  std::vector<double> expected_points;

  Tracing tracing;
  std::vector<Weight> field_of_view;  ///< Empty for none.
  /// Only the root has all the warnings.
  std::vector<std::string> warnings;

  [[nodiscard]] bool is_outline() const { return profiles_in_each > 1; }
  [[nodiscard]] int channels() const { return static_cast<int>(wavenumbers.size()); }
  /// Returns the number of rays in one repeat.
  [[nodiscard]] Index listings() const {
    return scan.rays * std::ssize(profiles) + std::ssize(listed.rays);
  }
  [[nodiscard]] Index rays() const { return repeats * listings(); }
  [[nodiscard]] Index listing_of(Index ray) const { return ray % listings(); }
  [[nodiscard]] Ray ray(Index number) const;
  [[nodiscard]] int profile_of(Index ray) const;
  [[nodiscard]] double points_of(Index ray) const;
  [[nodiscard]] bool is_masked(Index ray, int channel) const {
    return !listed.masked.empty() && listed.masked[listing_of(ray) * channels() + channel] != 0;
  }
  /// Returns −1 if the name is not among the gases. Case is ignored.
  [[nodiscard]] int gas_number(std::string_view name) const;
};

/// Reads the files of a scene. A scan through synthetic profiles comes back as an outline, with
/// only one of them, which is enough to plan a run. It is collective, and only the root reads.
Scene load_scene(const Parameters& parameters, const Communicator& comm);
/// Makes the profiles that an outline leaves out. It is collective, and reads no file.
Scene with_all_profiles(Scene outline, const Parameters& parameters, const Communicator& comm);

/// A case must give exactly one of two keys. Returns whether it gives the first.
bool chooses_first(const Parameters& parameters, const char* first, const char* second);

/// Refuses gases that the synthetic source does not have.
void require_synthetic_gases(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance

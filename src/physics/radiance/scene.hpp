#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/parameters.hpp"
#include "physics/radiance/atmosphere.hpp"
#include "physics/radiance/observations.hpp"
#include "physics/radiance/weights.hpp"

namespace miniapp::radiance {

/// What is looked at, and how: all of a case but its spectroscopy. Every rank has the whole.
struct Scene {
  std::vector<std::string> gases;
  std::vector<double> wavenumbers;  ///< By channel.
  std::vector<int> windows;         ///< By channel: which of the extinctions it takes.
  int window_count = 0;

  std::vector<Profile> profiles;  ///< Balanced, if there is a `balance_altitude`.
  std::optional<double> balance_altitude;

  /// The run's rays are these, `repeats` times over.
  Observations listed;
  Index repeats = 1;
  std::vector<int> listed_profiles;
  std::vector<double> listed_points;  ///< As expected.

  Tracing tracing;
  std::vector<Weight> field_of_view;  ///< Empty for none.

  [[nodiscard]] int channels() const { return static_cast<int>(wavenumbers.size()); }
  [[nodiscard]] Index rays() const { return repeats * std::ssize(listed.rays); }
  [[nodiscard]] Index listing_of(Index ray) const { return ray % std::ssize(listed.rays); }
  [[nodiscard]] const Ray& ray(Index number) const { return listed.rays[listing_of(number)]; }
  [[nodiscard]] bool is_masked(Index ray, int channel) const {
    return !listed.masked.empty() && listed.masked[listing_of(ray) * channels() + channel] != 0;
  }
  /// −1 if it is not among the gases. Case is ignored.
  [[nodiscard]] int gas_number(std::string_view name) const;
};

/// Collective; only the root reads files.
Scene load_scene(const Parameters& parameters, const Communicator& comm);

/// Refuses gases that the synthetic source does not have.
void require_synthetic_gases(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance

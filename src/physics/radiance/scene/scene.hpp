#pragma once

#include <optional>
#include <string>
#include <vector>

#include <miniapp/plugin.hpp>

#include "radiance/scene/atmosphere.hpp"
#include "radiance/scene/observations.hpp"
#include "radiance/scene/weights.hpp"

namespace miniapp::radiance {

/// What is looked at, and how: all of a case but its spectroscopy. Every rank has the whole.
struct Scene {
  std::vector<std::string> gases;
  std::vector<double> wavenumbers;  ///< By channel.
  std::vector<int> windows;         ///< By channel: which of the extinctions it takes.
  int window_count = 0;

  std::vector<Profile> profiles;  ///< Balanced, if there is a `balance_altitude`.
  std::optional<double> balance_altitude;

  /// In an outline, each profile stands for so many that differ only in their values.
  Index profiles_in_each = 1;

  /// The run's rays are a scan through each profile, or else those listed, `repeats` times over.
  Scan scan;
  Observations listed;
  Index repeats = 1;
  std::vector<int> listed_profiles;
  /// By listed ray, or for evenly spaced samples of each scan.
  std::vector<double> expected_points;

  Tracing tracing;
  std::vector<Weight> field_of_view;  ///< Empty for none.
  std::vector<std::string> warnings;  ///< On the root.

  [[nodiscard]] int channels() const { return static_cast<int>(wavenumbers.size()); }
  /// The rays of one repeat.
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
  /// −1 if it is not among the gases. Case is ignored.
  [[nodiscard]] int gas_number(std::string_view name) const;
};

/// An outline is enough to plan a run: it has only one of the synthetic profiles that a scan takes.
enum class Detail { outline, whole };

/// Collective; only the root reads files.
Scene load_scene(const Parameters& parameters, const Communicator& comm, Detail detail);

/// True for the first of two keys, of which a case must give just one.
bool chooses_first(const Parameters& parameters, const char* first, const char* second);

/// Refuses gases that the synthetic source does not have.
void require_synthetic_gases(const Parameters& parameters, const Scene& scene);

}  // namespace miniapp::radiance

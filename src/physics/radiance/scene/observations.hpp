#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

#include "radiance/scene/geometry.hpp"

namespace miniapp::radiance {

struct Ray {
  double time = 0;
  Place observer;
  Place view;
  std::size_t line = 0;  ///< Of its file, for messages.
};

struct Observations {
  std::vector<Ray> rays;
  std::vector<char> masked;  ///< By (ray, channel); empty if no ray has a mask.
};

/// The kth of `count` values from `first` to `last`.
inline double evenly_spaced(double first, double last, Index k, Index count) {
  return k == 0 ? first
                : first + (last - first) * static_cast<double>(k) / static_cast<double>(count - 1);
}

/// Evenly spaced rays from above 0° N, 0° E, northwards: to the limb, where without refraction
/// each would be lowest at its aim, or to the ground, with a latitude as the aim.
struct Scan {
  Index rays = 0;
  bool is_limb = false;
  double observer_altitude = 0;
  double first_aim = 0;
  double last_aim = 0;

  [[nodiscard]] Ray ray(Index number, double time) const;
};

/// An obs.tab, or a rad.tab.
Observations parse_observations(std::string_view text, const std::string& file_name, int channels);

}  // namespace miniapp::radiance

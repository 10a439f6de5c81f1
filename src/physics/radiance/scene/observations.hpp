#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <miniapp/plugin.hpp>

#include "radiance/scene/geometry.hpp"

namespace miniapp::radiance {

struct Ray {
  double time = 0;
  GeoPoint observer;
  GeoPoint view;
  /// The ray's line in its file, for messages.
  std::size_t line = 0;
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

/// A scan has evenly spaced rays that look north from above 0° N, 0° E. In a limb scan, a ray's aim
/// is its tangent altitude without refraction. In a nadir scan, it is the latitude at which the ray
/// meets the ground.
struct Scan {
  Index rays = 0;
  bool is_limb = false;
  double observer_altitude = 0;
  double first_aim = 0;
  double last_aim = 0;

  [[nodiscard]] Ray ray(Index number, double time) const;
};

/// Reads an obs.tab, or a rad.tab, which has the same columns.
Observations parse_observations(std::string_view text, const std::string& file_name, int channels);

}  // namespace miniapp::radiance

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "physics/radiance/geometry.hpp"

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

/// An obs.tab, or a rad.tab.
Observations parse_observations(std::string_view text, const std::string& file_name, int channels);

/// From above 0° N, 0° E, northwards; without refraction, it would be lowest at `altitude`.
Ray limb_ray(double observer_altitude, double altitude);
/// From above 0° N, 0° E to the ground at another latitude.
Ray nadir_ray(double observer_altitude, double latitude);

}  // namespace miniapp::radiance

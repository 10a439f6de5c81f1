#include "radiance/scene/observations.hpp"

#include <cmath>

#include "radiance/constants.hpp"
#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {

Observations parse_observations(std::string_view text, const std::string& file_name, int channels) {
  Observations read;
  for (Rows rows(text, file_name); rows.next();) {
    read.rays.push_back({rows.number("time"),
                         {rows.number(range::altitude.named("observer's altitude")),
                          rows.number(range::longitude.named("observer's longitude")),
                          rows.number(range::latitude.named("observer's latitude"))},
                         {rows.number(range::altitude.named("view point's altitude")),
                          rows.number(range::longitude.named("view point's longitude")),
                          rows.number(range::latitude.named("view point's latitude"))},
                         rows.origin().line});
    for (int k = 0; k < 3; ++k) rows.any_number("tangent point");
    for (int k = 0; k < channels; ++k) {
      read.masked.push_back(std::isfinite(rows.any_number("radiance of a channel")) ? 0 : 1);
    }
    for (int k = 0; k < channels; ++k) rows.any_number("transmittance of a channel");
  }
  if (read.rays.empty()) throw InputError({file_name}, "holds no ray");
  return read;
}

Ray Scan::ray(Index number, double time) const {
  const double aim = evenly_spaced(first_aim, last_aim, number, rays);
  if (!is_limb) return {time, {observer_altitude}, {0, 0, aim}};
  const double angle = std::acos((earth_radius + aim) / (earth_radius + observer_altitude));
  return {time, {observer_altitude}, {aim, 0, angle / radians_per_degree}};
}

}  // namespace miniapp::radiance

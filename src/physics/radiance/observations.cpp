#include "physics/radiance/observations.hpp"

#include <cmath>

#include "physics/radiance/constants.hpp"
#include "physics/radiance/rows.hpp"

namespace miniapp::radiance {

Observations parse_observations(std::string_view text, const std::string& file_name, int channels) {
  Observations read;
  for (Rows rows(text, file_name); rows.next();) {
    read.rays.push_back(
        {rows.number("time"),
         {rows.number("observer's altitude"), rows.number("observer's longitude"),
          rows.number("observer's latitude")},
         {rows.number("view point's altitude"), rows.number("view point's longitude"),
          rows.number("view point's latitude")},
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

Ray limb_ray(double observer_altitude, double altitude) {
  const double angle = std::acos((earth_radius + altitude) / (earth_radius + observer_altitude));
  return {.observer = {observer_altitude}, .view = {altitude, 0, angle / radians_per_degree}};
}

Ray nadir_ray(double observer_altitude, double latitude) {
  return {.observer = {observer_altitude}, .view = {0, 0, latitude}};
}

}  // namespace miniapp::radiance

#include "radiance/scene/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "radiance/scene/sphere.hpp"

namespace miniapp::radiance {

double distance_between(const GeoPoint& a, const GeoPoint& b) {
  return length_of(position_of(a) - position_of(b));
}

double expected_points(const GeoPoint& observer, const GeoPoint& view, double bottom, double top,
                       const Tracing& tracing) {
  const Entry entry = entry_of(observer, view, top);
  if (entry.misses) return 0;
  // Distances along the line count from its closest approach to the Earth's centre.
  const double start = dot(entry.position, entry.direction);
  const double closest = length_of(entry.position - start * entry.direction);
  const auto reach = [&](double altitude) {
    return std::sqrt(std::max(std::pow(earth_radius + altitude, 2) - closest * closest, 0.));
  };
  const bool hits_ground = start < 0 && closest < earth_radius + bottom;
  const double end = hits_ground ? -reach(bottom) : reach(top);

  // Up to the distance `flat`, steps are limited by their length, and beyond it by their rise.
  const double sine = tracing.longest_rise / tracing.longest_step;
  const double flat = sine > 0 && sine < 1 ? closest * sine / std::sqrt(1 - sine * sine) : INFINITY;
  const auto steps_to = [&](double distance) {
    const double length = std::abs(distance);
    double steps = std::min(length, flat) / tracing.longest_step;
    if (length > flat) {
      steps += (std::hypot(closest, length) - std::hypot(closest, flat)) / tracing.longest_rise;
    }
    return std::copysign(steps, distance);
  };
  return 2 + std::max(steps_to(end) - steps_to(start), 0.);
}

}  // namespace miniapp::radiance

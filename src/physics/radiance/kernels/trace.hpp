#pragma once

// Traces a ray through the atmosphere, and stores the altitudes of its points and the steps between
// them. With the direction e and the refractive index n, the ray equation is
//
//     d(n e)/ds = ∇n,    n = 1 + 7.753 · 10⁻⁵ p / T

#include "radiance/kernels/air.hpp"
#include "radiance/scene/sphere.hpp"

namespace miniapp::radiance {

/// The air bends rays up to this altitude.
inline constexpr double top_of_refraction = 60;

/// Returns the direction after a step, e′ ∝ n e + Δs ∇n, with ∇n taken at the step's middle.
/// `level` is a guess of the ray's layer, and is updated.
KOKKOS_FORCEINLINE_FUNCTION Vector refracted(const Air& air, const Vector& position,
                                             const Vector& direction, double step, int& level) {
  // The refractivity n − 1 is probed at the ray's point, half a step on, and 20 m from there along
  // each axis, which gives JURASSIC's forward differences for the gradient.
  constexpr double offset = 0.02;
  constexpr int probes = 5;
  const Vector middle = position + (step / 2) * direction;
  const Vector places[probes] = {position, middle, middle + Vector{offset, 0, 0},
                                 middle + Vector{0, offset, 0}, middle + Vector{0, 0, offset}};
  double altitudes[probes];
  int levels[probes];
  double refractivity[probes];
  MINIAPP_UNROLL
  for (int k = 0; k < probes; ++k) altitudes[k] = altitude_of(places[k]);
  MINIAPP_UNROLL
  for (int k = 0; k < probes; ++k) levels[k] = level = air.level_under(altitudes[k], level);
  MINIAPP_UNROLL
  for (int k = 0; k < probes; ++k) {
    refractivity[k] = 7.753e-5 * pressure_at(air.levels[levels[k]], altitudes[k]);
  }
  MINIAPP_UNROLL
  for (int k = 0; k < probes; ++k) {
    refractivity[k] /= temperature_at(air.levels[levels[k]], altitudes[k]);
  }
  const Vector rise{refractivity[2] - refractivity[1], refractivity[3] - refractivity[1],
                    refractivity[4] - refractivity[1]};
  const Vector turned = (1 + refractivity[0]) * direction + (step * (1 / offset)) * rise;
  return (1 / length_of(turned)) * turned;
}

KOKKOS_FORCEINLINE_FUNCTION double step_from(const Vector& position, double radius,
                                             const Vector& direction, const Tracing& tracing) {
  if (tracing.longest_rise == 0) return tracing.longest_step;
  const double limit = tracing.longest_rise * radius / math::fabs(dot(direction, position));
  return limit < tracing.longest_step ? limit : tracing.longest_step;
}

/// Tracks a ray's lowest point (the first, if several tie) and its two neighbours.
struct LowestPoint {
  KOKKOS_FORCEINLINE_FUNCTION void consider(int point, double z, const Vector& position,
                                            const Vector& previous) {
    if (point == 0 || z < altitude) {
      *this = {point, z, previous, position, position};
    } else if (point == number + 1) {
      after = position;
    }
  }

  /// Returns the vertex of a parabola through the three points, given the steps that leave the
  /// lowest point and the next.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION GeoPoint vertex(double step, double next_step) const {
    const double fall = altitude - altitude_of(before);
    const double rise = altitude_of(after) - altitude;
    const double a = math::sqrt(step * step - fall * fall);
    const double b = a + math::sqrt(next_step * next_step - rise * rise);
    const double curvature = (rise / (b - a) - fall / a) / b;
    const double slope = fall / a - curvature * a;
    const double distance = -slope / (2 * curvature);
    // Steps that are shorter than their rise leave no parabola.
    const bool is_between = distance >= 0 && distance <= b;
    if (!is_between) return place_of(at);
    GeoPoint place = place_of(before + (distance / b) * (after - before));
    place.altitude = altitude_of(before) + distance * slope / 2;
    return place;
  }

  int number = 0;
  double altitude = 0;
  Vector before{};
  Vector at{};
  Vector after{};
};

KOKKOS_INLINE_FUNCTION GeoPoint tangent_point(const Workspace& work, int ray, int points,
                                              const LowestPoint& lowest, const Vector& last) {
  if (lowest.number == 0 || lowest.number == points - 1) return place_of(last);
  if (lowest.number == points - 2 || points > work.capacity) return place_of(lowest.at);
  return lowest.vertex(work.steps[work.slot(ray, lowest.number)],
                       work.steps[work.slot(ray, lowest.number + 1)]);
}

KOKKOS_INLINE_FUNCTION Path trace(const Workspace& work, const Tracing& tracing, int ray) {
  const LineOfSight sight = work.sights[ray];
  const Air air(work, sight);
  const double bottom = air.bottom();
  const double top = air.top();
  const Entry entry = entry_of(sight.observer, sight.view, top);
  if (entry.misses) return {sight.view, 0, false};

  Vector position = entry.position;
  Vector direction = entry.direction;
  Vector previous = position;
  LowestPoint lowest;
  int level = air.level_under(altitude_of(position));
  for (int point = 0; point <= most_points; ++point) {
    const double radius = length_of(position);
    double altitude = radius - earth_radius;
    double step = step_from(position, radius, direction, tracing);
    const bool is_below = altitude < bottom;
    const bool has_left = point > 0 && (is_below || altitude > top);
    if (has_left) {
      const double before = altitude_of(previous);
      const double crossing = ((is_below ? bottom : top) - before) / (altitude - before);
      const double part = crossing > 0 ? (crossing < 1 ? crossing : 1) : 0;
      position = previous + part * (position - previous);
      altitude = altitude_of(position);
      if (point < work.capacity) work.steps[work.slot(ray, point - 1)] = part * step;
      step = 0;
    }
    if (point < work.capacity) {
      work.altitudes[work.slot(ray, point)] = altitude;
      work.steps[work.slot(ray, point)] = step;
    }
    lowest.consider(point, altitude, position, previous);
    if (has_left) {
      return {tangent_point(work, ray, point + 1, lowest, position), point + 1, is_below};
    }
    const Vector next = tracing.refracts && altitude <= top_of_refraction
                            ? refracted(air, position, direction, step, level)
                            : direction;
    previous = position;
    position = position + (step / 2) * (direction + next);
    direction = next;
  }
  return {sight.view, most_points + 1, false};
}

}  // namespace miniapp::radiance

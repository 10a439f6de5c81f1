#pragma once

// Straight lines around a spherical Earth.

#include <miniapp/mesh.hpp>

#include "radiance/constants.hpp"
#include "radiance/scene/geometry.hpp"

namespace miniapp::radiance {

/// A position, in km from the Earth's centre, or a direction.
struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

constexpr Vector operator+(const Vector& a, const Vector& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vector operator-(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vector operator*(double factor, const Vector& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}
constexpr double dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

KOKKOS_FORCEINLINE_FUNCTION double length_of(const Vector& vector) {
  return math::sqrt(dot(vector, vector));
}

KOKKOS_FORCEINLINE_FUNCTION double altitude_of(const Vector& position) {
  return length_of(position) - earth_radius;
}

KOKKOS_INLINE_FUNCTION Vector position_of(const GeoPoint& place) {
  const double latitude = place.latitude * radians_per_degree;
  const double longitude = place.longitude * radians_per_degree;
  return (earth_radius + place.altitude) * Vector{math::cos(latitude) * math::cos(longitude),
                                                  math::cos(latitude) * math::sin(longitude),
                                                  math::sin(latitude)};
}

KOKKOS_INLINE_FUNCTION GeoPoint place_of(const Vector& position) {
  const double from_axis = length_of({position.x, position.y, 0});
  return {altitude_of(position), math::atan2(position.y, position.x) / radians_per_degree,
          math::atan2(position.z, from_axis) / radians_per_degree};
}

/// A ray starts where it enters the atmosphere, or at its observer if that is inside.
struct Entry {
  Vector position;
  Vector direction;
  bool misses = false;
};

/// Finds the entry by bisection and not in closed form, since JURASSIC's results depend on where
/// the bisection stops.
KOKKOS_INLINE_FUNCTION Entry entry_of(const GeoPoint& observer, const GeoPoint& view, double top) {
  constexpr double depth = 0.001;
  constexpr int most_halvings = 100;
  const Vector start = position_of(observer);
  const Vector sight = position_of(view) - start;
  double outside = 0;
  double inside = length_of(sight);
  Entry entry{start, (1 / inside) * sight};
  if (observer.altitude <= top) return entry;
  if (view.altitude > top - depth) {
    inside = -dot(start, entry.direction);
    entry.misses = inside <= 0 || altitude_of(start + inside * entry.direction) >= top - depth;
    if (entry.misses) return entry;
  }
  for (int k = 0; k < most_halvings && inside - outside > depth; ++k) {
    const double middle = (outside + inside) / 2;
    entry.position = start + middle * entry.direction;
    const double altitude = altitude_of(entry.position);
    if (altitude <= top && altitude > top - depth) break;
    (altitude < top - depth / 2 ? inside : outside) = middle;
  }
  return entry;
}

}  // namespace miniapp::radiance

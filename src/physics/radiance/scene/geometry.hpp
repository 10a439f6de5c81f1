#pragma once

namespace miniapp::radiance {

struct GeoPoint {
  double altitude = 0;
  double longitude = 0;
  double latitude = 0;
};

/// How rays are traced.
struct Tracing {
  bool refracts = true;
  double longest_step = 10;
  /// The most that one step may rise or fall, or 0 for no limit.
  double longest_rise = 0.5;
};

/// The limit on a ray's points. It also ends a ray that refraction has trapped.
inline constexpr int most_points = 1'000'000;

double distance_between(const GeoPoint& a, const GeoPoint& b);

/// Estimates the points that a ray would have without refraction, which measure its cost.
double expected_points(const GeoPoint& observer, const GeoPoint& view, double bottom, double top,
                       const Tracing& tracing);

}  // namespace miniapp::radiance

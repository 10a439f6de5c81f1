#pragma once

namespace miniapp::radiance {

struct Place {
  double altitude = 0;
  double longitude = 0;
  double latitude = 0;
};

/// How rays are traced.
struct Tracing {
  bool refracts = true;
  double longest_step = 10;
  double longest_rise = 0.5;  ///< Of one step; 0 for no limit.
};

/// The limit on a ray's points. It also ends a ray that refraction has trapped.
inline constexpr int most_points = 1'000'000;

double distance_between(const Place& a, const Place& b);

/// The points that a ray would have without refraction: the measure of its cost.
double expected_points(const Place& observer, const Place& view, double bottom, double top,
                       const Tracing& tracing);

}  // namespace miniapp::radiance

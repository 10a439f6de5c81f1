#pragma once

#include <span>
#include <vector>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// A level of a profile, with the slopes that lead to the level above.
struct Level {
  double altitude;
  double pressure;
  /// This is the slope of ln p if `is_exponential`, and otherwise that of p.
  double pressure_slope;
  double temperature;
  double temperature_slope;
  bool is_exponential;
};

/// A ray, and where its profile is among the levels of its package.
struct LineOfSight {
  GeoPoint observer;
  GeoPoint view;
  int first_level;
  int levels;
};

/// Jobs that go to the device together, with the profiles that they need.
struct Package {
  std::vector<Index> jobs;
  std::vector<LineOfSight> sights;
  /// The levels of one profile after another, each from the bottom up.
  std::vector<Level> levels;
  std::vector<double> amounts;  ///< By level: the mixing ratios, then the extinctions.
  bool has_continua = true;
};

/// Packs one or more jobs, of which either all or none must be contributions.
Package pack(std::span<const Index> numbers, const Scene& scene, const Jobs& jobs);

}  // namespace miniapp::radiance

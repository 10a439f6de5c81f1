#pragma once

#include <span>
#include <vector>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// A level of a profile, with the slopes that lead to the level above.
struct Level {
  double altitude;
  double pressure;
  double pressure_slope;  ///< Of its logarithm, if `is_exponential`.
  double temperature;
  double temperature_slope;
  bool is_exponential;
};

/// A ray, and where its profile is among the levels of its package.
struct Sight {
  Place observer;
  Place view;
  int first_level;
  int levels;
};

/// Jobs that go to the device together, with the profiles that they need.
struct Package {
  std::vector<Index> jobs;
  std::vector<Sight> sights;
  std::vector<Level> levels;    ///< Each profile's from below.
  std::vector<double> amounts;  ///< By level: the mixing ratios, then the extinctions.
  bool has_continua = true;
};

/// One or more jobs, of which all or none are contributions.
Package pack(std::span<const Index> numbers, const Scene& scene, const Jobs& jobs);

}  // namespace miniapp::radiance

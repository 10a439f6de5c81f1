#pragma once

#include <vector>

#include "radiance/answers.hpp"
#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// A ray in a channel that is not masked: an element of the measurement vector.
struct Measurement {
  Index ray;
  int channel;
  int profile;
};

/// A ray depends on its own profile alone, so that only those derivatives are held. Each rank has
/// the measurements of an equal share of the rays.
struct Jacobian {
  Index all_measurements = 0;
  std::vector<Measurement> measurements;   ///< One for each row of `derivatives`.
  std::vector<std::vector<int>> elements;  ///< By profile: their numbers in the state vector.
  /// By (measurement, element of its profile), filled up with zeros.
  Band derivatives;

  [[nodiscard]] const Measurement& measurement(Index row) const {
    return measurements[row - derivatives.first];
  }
};

/// By differences between the perturbed and the unperturbed jobs. Collective.
Jacobian jacobian_of(const Band& measured, const Scene& scene, const Jobs& jobs,
                     const Communicator& comm);

}  // namespace miniapp::radiance

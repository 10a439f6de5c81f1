#pragma once

#include <vector>

#include "radiance/job_results.hpp"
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
  /// The rows are measurements, and the columns the elements of their profiles, padded with zeros.
  RowBlock derivatives;

  [[nodiscard]] const Measurement& measurement(Index row) const {
    return measurements[row - derivatives.first];
  }
};

/// Takes forward differences, K_ij = (y_i(x + h_j e_j) − y_i(x)) / h_j, between the perturbed and
/// the unperturbed jobs. It is collective.
Jacobian jacobian_of(const RowBlock& measured, const Scene& scene, const Jobs& jobs,
                     const Communicator& comm);

}  // namespace miniapp::radiance

#pragma once

#include <vector>

#include "physics/radiance/answers.hpp"
#include "physics/radiance/jobs.hpp"

namespace miniapp::radiance {

/// A ray in a channel that is not masked: an element of the measurement vector.
struct Measurement {
  Index ray;
  int channel;
};

struct Jacobian {
  std::vector<Measurement> measurements;
  Band derivatives;  ///< By (measurement, state element), all on the root.
};

std::vector<Measurement> measurements_of(const Scene& scene);

/// By differences between the perturbed and the unperturbed jobs. Collective.
Jacobian jacobian_of(const Band& measured, const Scene& scene, const Jobs& jobs,
                     const Communicator& comm);

}  // namespace miniapp::radiance

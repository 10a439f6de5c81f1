#pragma once

#include <optional>

#include "radiance/job_results.hpp"
#include "radiance/scene/jacobian.hpp"

namespace miniapp::radiance {

/// What a finished run tells its user. Each rank holds some of the jobs.
struct Report {
  JobResults job_results;
  std::optional<RowBlock> brightness_temperature;
  std::optional<Jacobian> jacobian;

  /// Returns the quantity that the instrument reports, which the Jacobian differentiates.
  RowBlock& measured() {
    return brightness_temperature ? *brightness_temperature : job_results.radiance;
  }
};

/// Applies the field of view, the conversion to temperature and the masks. Collective.
Report report_on(JobResults job_results, const Scene& scene, const Jobs& jobs,
                 bool wants_temperature, const Communicator& comm);

}  // namespace miniapp::radiance

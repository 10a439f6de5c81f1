#pragma once

#include <optional>

#include "radiance/answers.hpp"
#include "radiance/scene/jacobian.hpp"

namespace miniapp::radiance {

/// What a finished run tells its user. Each rank holds some of the jobs.
struct Report {
  Answers answers;
  std::optional<Band> brightness_temperature;
  std::optional<Jacobian> jacobian;

  /// What the instrument is said to measure.
  Band& measured() { return brightness_temperature ? *brightness_temperature : answers.radiance; }
};

/// Applies the field of view, the conversion to temperature and the masks. Collective.
Report report_on(Answers answers, const Scene& scene, const Jobs& jobs, bool wants_temperature,
                 const Communicator& comm);

}  // namespace miniapp::radiance

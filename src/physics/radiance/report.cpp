#include "radiance/report.hpp"

#include <limits>
#include <utility>

#include <miniapp/plugin.hpp>

#include "radiance/scene/field_of_view.hpp"
#include "radiance/tables/planck.hpp"

namespace miniapp::radiance {
namespace {

Band as_temperatures(Band band, const Scene& scene) {
  for (Index job = band.first; job < band.end; ++job) {
    for (int channel = 0; channel < scene.channels(); ++channel) {
      band[job][channel] = brightness_temperature(band[job][channel], scene.wavenumbers[channel]);
    }
  }
  return band;
}

void apply_masks(Band& band, const Scene& scene, const Jobs& jobs) {
  if (scene.listed.masked.empty()) return;
  for (Index job = band.first; job < band.end; ++job) {
    const Index ray = jobs[job].ray;
    for (int channel = 0; channel < scene.channels(); ++channel) {
      if (scene.is_masked(ray, channel))
        band[job][channel] = std::numeric_limits<double>::quiet_NaN();
    }
  }
}

void require_finite(const Band& radiance, const Scene& scene, const Jobs& jobs) {
  for (Index job = radiance.first; job < radiance.end; ++job) {
    for (int channel = 0; channel < scene.channels(); ++channel) {
      if (std::isfinite(radiance[job][channel]) || scene.is_masked(jobs[job].ray, channel))
        continue;
      throw RunError(fmt::format(
          "the radiance of ray {} at {} cm⁻¹ is not finite; look for absurd values in its profile",
          jobs[job].ray, scene.wavenumbers[channel]));
    }
  }
}

}  // namespace

Report report_on(Answers answers, const Scene& scene, const Jobs& jobs, bool wants_temperature,
                 const Communicator& comm) {
  Report report{std::move(answers)};
  Answers& rays = report.answers;
  comm.share_failure([&] { require_finite(rays.radiance, scene, jobs); });
  if (!scene.field_of_view.empty()) {
    apply_field_of_view(rays.radiance, scene, jobs, comm);
    apply_field_of_view(rays.transmittance, scene, jobs, comm);
  }
  if (wants_temperature) report.brightness_temperature = as_temperatures(rays.radiance, scene);
  if (!jobs.state().empty()) report.jacobian = jacobian_of(report.measured(), scene, jobs, comm);
  apply_masks(rays.radiance, scene, jobs);
  if (wants_temperature) apply_masks(report.measured(), scene, jobs);
  return report;
}

}  // namespace miniapp::radiance

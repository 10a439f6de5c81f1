#include "radiance/report.hpp"

#include <limits>
#include <utility>

#include <miniapp/plugin.hpp>

#include "radiance/scene/field_of_view.hpp"
#include "radiance/tables/planck.hpp"

namespace miniapp::radiance {
namespace {

RowBlock as_temperatures(RowBlock block, const Scene& scene) {
  for (Index job = block.first; job < block.end; ++job) {
    for (int channel = 0; channel < scene.channels(); ++channel) {
      block[job][channel] = brightness_temperature(block[job][channel], scene.wavenumbers[channel]);
    }
  }
  return block;
}

void apply_masks(RowBlock& block, const Scene& scene, const Jobs& jobs) {
  if (scene.listed.masked.empty()) return;
  for (Index job = block.first; job < block.end; ++job) {
    const Index ray = jobs[job].ray;
    for (int channel = 0; channel < scene.channels(); ++channel) {
      if (scene.is_masked(ray, channel))
        block[job][channel] = std::numeric_limits<double>::quiet_NaN();
    }
  }
}

void require_finite(const RowBlock& radiance, const Scene& scene, const Jobs& jobs) {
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

Report report_on(JobResults job_results, const Scene& scene, const Jobs& jobs,
                 bool wants_temperature, const Communicator& comm) {
  Report report{std::move(job_results)};
  JobResults& rays = report.job_results;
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

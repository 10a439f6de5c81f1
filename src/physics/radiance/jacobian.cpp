#include "physics/radiance/jacobian.hpp"

#include <algorithm>

namespace miniapp::radiance {

std::vector<Measurement> measurements_of(const Scene& scene) {
  std::vector<Measurement> measurements;
  for (Index ray = 0; ray < scene.rays(); ++ray) {
    for (int channel = 0; channel < scene.channels(); ++channel) {
      if (!scene.is_masked(ray, channel)) measurements.push_back({ray, channel});
    }
  }
  return measurements;
}

Jacobian jacobian_of(const Band& measured, const Scene& scene, const Jobs& jobs,
                     const Communicator& comm) {
  const std::vector<double> all = comm.gather(measured.values);
  const auto value = [&](Index job, int channel) { return all[job * scene.channels() + channel]; };
  const std::vector<Measurement> rows = measurements_of(scene);
  Band derivatives(0, comm.is_root() ? std::ssize(rows) : 0, std::ssize(jobs.state()));
  for (Index number = scene.rays(); comm.is_root() && number < jobs.size(); ++number) {
    const Job job = jobs[number];
    for (const Measurement& row : std::ranges::equal_range(rows, job.ray, {}, &Measurement::ray)) {
      derivatives[&row - rows.data()][job.element] =
          (value(number, row.channel) - value(job.ray, row.channel)) /
          jobs.state()[job.element].step;
    }
  }
  return {rows, std::move(derivatives)};
}

}  // namespace miniapp::radiance

#include "radiance/scene/jacobian.hpp"

#include <algorithm>
#include <numeric>

#include <miniapp/plugin.hpp>

namespace miniapp::radiance {
namespace {

/// Returns this rank's rows of the Jacobian, with all derivatives at zero.
Jacobian share_of_jacobian(const Scene& scene, const Jobs& jobs, const Communicator& comm) {
  Jacobian jacobian;
  const std::vector<Index> cuts = even_cuts(scene.rays(), comm.size());
  for (Index ray = cuts[comm.rank()]; ray < cuts[comm.rank() + 1]; ++ray) {
    for (int channel = 0; channel < scene.channels(); ++channel) {
      if (scene.is_masked(ray, channel)) continue;
      jacobian.measurements.push_back({ray, channel, scene.profile_of(ray)});
    }
  }
  jacobian.elements = elements_by_profile(scene, jobs.state());
  const std::vector<Index> counts =
      comm.all_gather(std::vector<Index>{std::ssize(jacobian.measurements)});
  const Index first = std::reduce(counts.begin(), counts.begin() + comm.rank());
  jacobian.all_measurements = std::reduce(counts.begin(), counts.end());
  jacobian.derivatives =
      RowBlock(first, first + counts[comm.rank()], most_elements(jacobian.elements));
  return jacobian;
}

}  // namespace

Jacobian jacobian_of(const RowBlock& measured, const Scene& scene, const Jobs& jobs,
                     const Communicator& comm) {
  Jacobian jacobian = share_of_jacobian(scene, jobs, comm);
  const std::vector<Measurement>& rows = jacobian.measurements;
  // The unperturbed jobs come first.
  std::vector<double> unperturbed(rows.size());
  const auto take = [&](const Job& job, const double* spectrum) {
    for (const Measurement& row : std::ranges::equal_range(rows, job.ray, {}, &Measurement::ray)) {
      const Index k = &row - rows.data();
      if (job.element == Job::none) {
        unperturbed[k] = spectrum[row.channel];
        continue;
      }
      const std::vector<int>& elements = jacobian.elements[row.profile];
      const Index place = std::ranges::lower_bound(elements, job.element) - elements.begin();
      jacobian.derivatives[jacobian.derivatives.first + k][place] =
          (spectrum[row.channel] - unperturbed[k]) / jobs.state()[job.element].step;
    }
  };
  in_chunks(jobs.first_of_contribution(0), measured.width, [&](Index first, Index end) {
    const std::vector<double> spectra = comm.all_gather(measured.copy_of(first, end));
    for (Index job = first; job < end; ++job) {
      take(jobs[job], &spectra[(job - first) * measured.width]);
    }
  });
  return jacobian;
}

}  // namespace miniapp::radiance

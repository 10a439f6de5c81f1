#pragma once

// A field of view mixes a ray with its neighbours in the scan: the rays of the same time that
// are listed at most five places from it.

#include <string>
#include <vector>

#include "radiance/job_results.hpp"
#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// Refuses a ray without neighbours, or whose neighbours' view points do not rise or fall.
void require_scans(const std::vector<Ray>& rays, const std::string& file_name);

/// Convolves the spectra with the field of view. It is collective, since neighbours may be on other
/// ranks.
void apply_field_of_view(RowBlock& spectra, const Scene& scene, const Jobs& jobs,
                         const Communicator& comm);

}  // namespace miniapp::radiance

#pragma once

#include <miniapp/plugin.hpp>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// The host memory that a run takes for each of its jobs, on average, by the time that it ends.
double result_bytes_per_job(const Parameters& parameters, const Scene& scene, const Jobs& jobs);

/// Takes little memory and time, however many rays the scans have. Collective.
Plan plan_for(const Parameters& parameters, const Scene& scene, const Communicator& comm);

}  // namespace miniapp::radiance

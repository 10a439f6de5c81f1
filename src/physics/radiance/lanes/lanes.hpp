#pragma once

#include <memory>

#include <miniapp/plugin.hpp>

#include "radiance/job_results.hpp"
#include "radiance/lanes/lane_plan.hpp"
#include "radiance/lanes/package.hpp"
#include "radiance/tables/optics.hpp"

namespace miniapp::radiance {

/// Runs packages on this rank's device. They take the lanes in turn, so that one's copies and its
/// ray tracing, which has few threads, overlap the kernels of others.
class Lanes {
public:
  /// This is collective, since ranks may share their device's memory.
  Lanes(const Parameters& parameters, const Scene& scene, const Jobs& jobs, Optics optics,
        const Decomposition& ranks);
  ~Lanes();

  [[nodiscard]] const LanePlan& plan() const;
  [[nodiscard]] int tables() const;

  /// Waits for the next lane to deliver its earlier package, and starts this one there.
  void start(Package package, JobResults& job_results);
  /// Waits for all packages.
  void finish(JobResults& job_results);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace miniapp::radiance

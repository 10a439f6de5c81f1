#pragma once

#include <span>
#include <vector>

#include "radiance/lanes/jobs.hpp"

namespace miniapp::radiance {

/// One rank's part of the work: consecutive jobs, of which the unfinished ones cost about as
/// much as any other rank's. All ranks cut theirs into the same number of packages.
class Share {
public:
  Share() = default;
  /// `is_finished` has an entry for each job, or is empty if no job is finished.
  Share(const Scene& scene, const Jobs& jobs, const std::vector<bool>& is_finished,
        Index package_rays, const Communicator& comm);

  [[nodiscard]] Index first_job() const { return first_job_; }
  [[nodiscard]] Index end_job() const { return end_job_; }
  [[nodiscard]] Index packages() const { return packages_; }
  /// The jobs of a package, which may be none.
  [[nodiscard]] std::span<const Index> package(Index number) const;

private:
  Index first_job_ = 0;
  Index end_job_ = 0;
  std::vector<Index> unfinished_;
  Index packages_ = 0;
  Index package_rays_ = 0;
};

}  // namespace miniapp::radiance

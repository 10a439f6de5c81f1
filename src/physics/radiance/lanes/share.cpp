#include "radiance/lanes/share.hpp"

#include <algorithm>

#include <miniapp/plugin.hpp>

#include "radiance/kernels/warp_rays.hpp"

namespace miniapp::radiance {

Share::Share(const Scene& scene, const Jobs& jobs, const std::vector<bool>& is_finished,
             Index package_rays, const Communicator& comm) {
  // A ray without points still has results to move.
  constexpr double least_cost = 2;
  // Ranks get whole blocks of jobs, so that the costs take little memory in any run.
  constexpr Index most_blocks = 1 << 18;
  const Index block = ceil_divide(jobs.size(), most_blocks);
  const auto is_to_do = [&](Index job) { return is_finished.empty() || !is_finished[job]; };
  std::vector<double> costs(ceil_divide(jobs.size(), block));
  for (Index job = 0; job < jobs.size(); ++job) {
    if (is_to_do(job)) costs[job / block] += least_cost + scene.points_of(jobs[job].ray);
  }
  const std::vector<Index> cuts = weighted_cuts(costs, comm.size());
  first_job_ = std::min(block * cuts[comm.rank()], jobs.size());
  end_job_ = std::min(block * cuts[comm.rank() + 1], jobs.size());
  unfinished_.reserve(end_job_ - first_job_);
  for (Index job = first_job_; job < end_job_; ++job) {
    if (is_to_do(job)) unfinished_.push_back(job);
  }

  const Index mine = std::ssize(unfinished_);
  packages_ = static_cast<Index>(comm.max(static_cast<double>(ceil_divide(mine, package_rays))));
  if (packages_ == 0) return;
  package_rays_ = std::min(round_up(ceil_divide(mine, packages_), warp_rays()), package_rays);
}

std::span<const Index> Share::package(Index number) const {
  const auto start_of = [&](Index k) {
    return unfinished_.begin() + std::min(k * package_rays_, std::ssize(unfinished_));
  };
  return {start_of(number), start_of(number + 1)};
}

}  // namespace miniapp::radiance

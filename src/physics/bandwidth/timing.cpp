#include <algorithm>
#include <numeric>

#include "bandwidth/probes.hpp"

namespace miniapp::bandwidth {

Timing Bench::time(const std::function<void()>& work) const {
  constexpr Index most_samples = 5;
  const Index repeats = parameters.integer("repeats");
  const Index samples = std::min(repeats, most_samples);
  // A GPU's runs are so short that the wait after a sample would show, unless each has all repeats.
  const Index runs = device::is_gpu() ? repeats : ceil_divide(repeats, samples);
  work();
  device::fence();
  ranks.comm.barrier();
  std::vector<double> seconds;
  for (Index sample = 0; sample < samples; ++sample) {
    const Stopwatch watch;
    for (Index run = 0; run < runs; ++run) work();
    device::fence();
    seconds.push_back(watch.seconds() / static_cast<double>(runs));
  }
  const double mean = std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(samples);
  const std::vector<double> by_rank = ranks.comm.all_gather(std::vector{mean});
  ranks.comm.max(std::span(seconds));
  return {.seconds = std::ranges::max(by_rank),
          .fastest_sample = std::ranges::min(seconds),
          .slowest_sample = std::ranges::max(seconds),
          .by_rank = by_rank,
          .runs = 1 + samples * runs};
}

}  // namespace miniapp::bandwidth

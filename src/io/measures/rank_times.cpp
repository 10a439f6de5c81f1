#include "miniapp/detail/io/measures/rank_times.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>

namespace miniapp::io {
namespace {

double median_of(std::vector<RankWork> ranks, double RankWork::*figure) {
  const auto middle = ranks.begin() + (std::ssize(ranks) - 1) / 2;
  std::ranges::nth_element(ranks, middle, {}, figure);
  return (*middle).*figure;
}

RankWork median_of_busy(std::span<const RankWork> ranks) {
  std::vector<RankWork> busy(ranks.begin(), ranks.end());
  const auto is_idle = [](const RankWork& work) { return work.modelled_bytes == 0; };
  // Not every plug-in models its traffic.
  if (!std::ranges::all_of(busy, is_idle)) std::erase_if(busy, is_idle);
  return {median_of(busy, &RankWork::seconds), median_of(busy, &RankWork::modelled_bytes)};
}

std::vector<RankTimes::Rank> slowest_of(std::span<const RankWork> ranks) {
  std::vector<RankTimes::Rank> all;
  for (const RankWork& work : ranks) all.push_back({static_cast<int>(all.size()), work});
  std::ranges::stable_sort(all, std::greater(), [](const auto& each) { return each.work.seconds; });
  all.resize(std::min<std::size_t>(all.size(), RankTimes::most_slowest));
  return all;
}

std::vector<RankTimes::Group> groups_of(std::span<const RankWork> ranks) {
  const auto count = static_cast<int>(ranks.size());
  const int size = (count - 1) / RankTimes::most_groups + 1;
  std::vector<RankTimes::Group> groups;
  for (int first = 0; first < count; first += size) {
    const int end = std::min(first + size, count);
    RankTimes::Group group{.first = first, .last = end - 1, .min = ranks[first].seconds};
    for (const RankWork& work : ranks.subspan(first, end - first)) {
      group.min = std::min(group.min, work.seconds);
      group.mean += work.seconds / (end - first);
      group.max = std::max(group.max, work.seconds);
    }
    groups.push_back(group);
  }
  return groups;
}

}  // namespace

RankTimes RankTimes::of(std::span<const RankWork> ranks) {
  return {median_of_busy(ranks), slowest_of(ranks), groups_of(ranks)};
}

std::optional<RankTimes::Rank> RankTimes::straggler() const {
  if (slowest.empty()) return std::nullopt;
  // Healthy cores differ by a tenth or so, and one time slice that is lost explains 20 ms.
  constexpr double least_ratio = 1.25;
  constexpr double least_delay = 0.02;
  const double seconds = slowest.front().work.seconds;
  const bool holds_back = median.seconds > 0 && seconds >= least_ratio * median.seconds &&
                          seconds - median.seconds >= least_delay;
  return holds_back ? std::optional(slowest.front()) : std::nullopt;
}

}  // namespace miniapp::io

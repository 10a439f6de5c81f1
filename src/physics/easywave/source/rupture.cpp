#include "easywave/source/rupture.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace miniapp::easywave {
namespace {

/// Returns the steps that receive some of the fault's slip.
Rupture::Phase steps_of(const Timing& fault, const Timetable& timetable) {
  auto first = static_cast<Index>(fault.start / timetable.time_step) - 1;
  while (fault.slipped(timetable.seconds(first)) == 0) ++first;
  auto last = static_cast<Index>((fault.start + fault.rise) / timetable.time_step) - 1;
  while (fault.slipped(timetable.seconds(last)) < 1) ++last;
  return {first, last + 1};
}

}  // namespace

Rupture::Rupture(const std::vector<Timing>& timings, const Timetable& timetable) {
  // A fault's first and last steps take less slip than those between, so each is a phase of its
  // own.
  std::map<Index, int> faults_starting;
  for (const Timing& fault : timings) {
    const auto [first, end] = steps_of(fault, timetable);
    ++faults_starting[first];
    faults_starting.try_emplace(first + 1);
    faults_starting.try_emplace(end - 1);
    --faults_starting[end];
  }
  int slipping = 0;
  Index first = 0;
  for (const auto& [step, starting] : faults_starting) {
    if (slipping > 0) phases_.push_back({first, step});
    slipping += starting;
    first = step;
  }
  for (const Timing& fault : timings) {
    const auto share = [&](Index step) {
      return fault.slipped(timetable.seconds(step)) - fault.slipped(timetable.seconds(step - 1));
    };
    const auto number = [&](Index step) { return first_ending_after(step) - phases_.begin(); };
    const Phase steps = steps_of(fault, timetable);
    slips_.push_back({number(steps.first), number(steps.end - 1), share(steps.first),
                      share(steps.first + 1), share(steps.end - 1)});
  }
  std::erase_if(phases_, [&](const Phase& phase) { return phase.first >= timetable.steps; });
}

bool Rupture::is_uniform() const {
  return std::count(slips_.begin(), slips_.end(), slips_.front()) == std::ssize(slips_);
}

std::vector<Rupture::Phase>::const_iterator Rupture::first_ending_after(Index step) const {
  return std::partition_point(phases_.begin(), phases_.end(),
                              [&](const Phase& phase) { return phase.end <= step; });
}

std::optional<Index> Rupture::phase_at(Index step) const {
  const auto phase = first_ending_after(step);
  if (phase == phases_.end() || phase->first > step) return std::nullopt;
  return phase - phases_.begin();
}

Index Rupture::next_motion(Index step) const {
  const auto phase = first_ending_after(step + 1);
  if (phase == phases_.end()) return std::numeric_limits<Index>::max();
  return std::max(phase->first, step + 1);
}

double Rupture::uplift_until(Index step, const std::vector<float>& by_phase) const {
  double sum = 0;
  for (std::size_t k = 0; k < phases_.size() && phases_[k].first <= step; ++k) {
    const Index steps = std::min(phases_[k].end, step + 1) - phases_[k].first;
    sum += static_cast<double>(steps) * by_phase[k];
  }
  return sum;
}

}  // namespace miniapp::easywave

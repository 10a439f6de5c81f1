#include "miniapp/detail/halo/transport/round_timer.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::halo {

RoundTimer::~RoundTimer() {
  this_run().timers.unreported.erase(this);
  // After a failure, the last rounds may never end.
  if (std::uncaught_exceptions() > 0 || is_sampling_) return;
  for (Sample& sample : samples_) report(sample);
}

void RoundTimer::begin(const ExecutionSpace& stream) {
  if (rounds_ == 0) {
    this_run().timers.unreported[this] = [this] {
      if (is_sampling_) return;
      for (Sample& sample : samples_) report(sample);
    };
  }
  device::push_region(name_);
  is_sampling_ = rounds_++ < first_rounds || samples_[newest_].rounds % rounds_in_sample == 0 ||
                 samples_[newest_].scope != open_timers();
  if (is_sampling_) {
    newest_ = (newest_ + 1) % samples_.size();
    Sample& sample = samples_[newest_];
    report(sample);
    sample.scope = open_timers();
    sample.began.record(stream);
  }
  ++samples_[newest_].rounds;
}

void RoundTimer::begin_cover(const ExecutionSpace& stream) {
  device::pop_region();
  if (is_sampling_) samples_[newest_].cover_began.record(stream);
}

void RoundTimer::end_cover(const ExecutionSpace& stream) {
  device::push_region(name_);
  if (!is_sampling_) return;
  samples_[newest_].cover_ended.record(stream);
  samples_[newest_].is_covered = true;
}

void RoundTimer::end(const ExecutionSpace& stream) {
  device::pop_region();
  if (std::exchange(is_sampling_, false)) samples_[newest_].ended.record(stream);
  if (!on_gpu) report(samples_[newest_]);
}

void RoundTimer::report(Sample& sample) const {
  const Index rounds = std::exchange(sample.rounds, 0);
  if (rounds == 0) return;
  sample.ended.wait();
  const double whole = sample.ended.seconds_after(sample.began);
  double hidden = 0;
  if (std::exchange(sample.is_covered, false)) {
    sample.cover_ended.wait();
    hidden = std::min(whole, sample.cover_ended.seconds_after(sample.began)) -
             std::min(whole, sample.cover_began.seconds_after(sample.began));
    add_to_timer(sample.scope, "hidden", {hidden * static_cast<double>(rounds), rounds});
  }
  add_to_timer(sample.scope, name_, {(whole - hidden) * static_cast<double>(rounds), rounds});
}

}  // namespace miniapp::halo

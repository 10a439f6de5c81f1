#include "miniapp/detail/core/runtime/timers.hpp"

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/run_context.hpp"

namespace miniapp {
namespace {

RunContext::Timers& timers() { return this_run().timers; }

}  // namespace

Timed::Timed(std::string_view name) : outer_length_(timers().open_path.size()) {
  std::string& path = timers().open_path;
  if (!path.empty()) path += '/';
  path += name;
  device::push_region(std::string(name));
}

Timed::~Timed() {
  device::pop_region();
  TimerReading& reading = timers().readings[timers().open_path];
  reading.seconds += watch_.seconds();
  ++reading.calls;
  timers().open_path.resize(outer_length_);
}

const std::string& open_timers() { return timers().open_path; }

void add_to_timer(const std::string& scope, std::string_view name, const TimerReading& more) {
  TimerReading& reading = timers().readings[(scope.empty() ? "" : scope + '/').append(name)];
  reading.seconds += more.seconds;
  reading.calls += more.calls;
}

std::vector<std::string> timer_names() {
  std::vector<std::string> names;
  for (const auto& entry : timers().readings) names.push_back(entry.first);
  return names;
}

TimerReading read_timer(const std::string& name) {
  const auto found = timers().readings.find(name);
  return found == timers().readings.end() ? TimerReading{} : found->second;
}

Traffic& traffic() { return this_run().traffic; }

}  // namespace miniapp

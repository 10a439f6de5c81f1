#pragma once

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"

namespace miniapp::app {

/// Sets a case up, steps it to its end and writes its files. Collective.
ExitStatus run_case(const Case& loaded, Runtime& runtime, const Stopwatch& since_start);

}  // namespace miniapp::app

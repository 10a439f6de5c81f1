#pragma once

#include "app/case.hpp"
#include "core/runtime.hpp"
#include "core/timers.hpp"

namespace miniapp::app {

/// Sets a case up, steps it to its end and writes its files. Collective.
ExitStatus run_case(const Case& loaded, Runtime& runtime, const Stopwatch& since_start);

}  // namespace miniapp::app

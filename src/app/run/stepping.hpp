#pragma once

#include <optional>
#include <string>

#include "miniapp/detail/app/output/output.hpp"
#include "miniapp/detail/app/run/stopping.hpp"

namespace miniapp::app {

/// Makes steps, counting them in `step`, and writes the files that fall due. Returns why the run
/// stopped with a checkpoint, or nothing if it reached its end. Collective.
std::optional<std::string> make_steps(Simulation& simulation, Index stride, const StopRule& rule,
                                      Output& output, const Communicator& comm, Index& step);

}  // namespace miniapp::app

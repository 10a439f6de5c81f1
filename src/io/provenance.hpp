#pragma once

#include <optional>
#include <string>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io {

/// The versions of the program, its compiler and its libraries.
Attributes versions();

/// The id of the batch job that this process belongs to.
std::optional<std::string> job_id();

/// The versions, the build, the processor, the date, the batch job's id if there is one, and the
/// environment variables that bear on speed.
Attributes provenance();

}  // namespace miniapp::io

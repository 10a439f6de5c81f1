#pragma once

#include <optional>
#include <string>

#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp::io {

/// The versions of the program, its compiler and its libraries.
Attributes versions();

/// The id of the batch job that this process belongs to.
std::optional<std::string> job_id();

/// The versions, the date and the batch job's id, if there is one.
Attributes provenance();

}  // namespace miniapp::io

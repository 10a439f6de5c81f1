#pragma once

#include "core/variable.hpp"

namespace miniapp::io {

/// The versions of the program, its compiler and its libraries.
Attributes versions();

/// The versions, the date and the batch job's id, if there is one.
Attributes provenance();

}  // namespace miniapp::io

#pragma once

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Warns of what a case says to no effect, or to another than it seems to have.
void warn_of_unused_keys(const Parameters& parameters, const Settings& settings);

}  // namespace miniapp::tealeaf

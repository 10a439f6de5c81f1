#pragma once

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// Warns of settings that have no effect, or not the one that they suggest.
void warn_of_unused_keys(const Parameters& parameters, const Settings& settings);

}  // namespace miniapp::tealeaf

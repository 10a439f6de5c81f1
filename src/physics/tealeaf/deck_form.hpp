#pragma once

#include "core/plugin.hpp"

namespace miniapp::tealeaf {

/// `miniapp tea.in`.
OriginalForm deck_form();

}  // namespace miniapp::tealeaf

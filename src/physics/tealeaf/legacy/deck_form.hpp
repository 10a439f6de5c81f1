#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::tealeaf {

/// `miniapp DECK.in`, `miniapp` beside a tea.in, and either with UoB-HPC's flags.
OriginalForm deck_form();

}  // namespace miniapp::tealeaf

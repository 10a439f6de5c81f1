#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// What a case will need, and the checks of a dry run. Collective.
Plan plan(const Parameters& parameters, const Communicator& comm);

}  // namespace miniapp::easywave

#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

/// Reads a case's inputs, estimates its memory, and hands the inputs on to the run. Collective.
Plan plan(const Parameters& parameters, const Communicator& comm);

}  // namespace miniapp::easywave

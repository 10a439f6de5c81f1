#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::coast {

/// Reads a nonlinear case's inputs, estimates its memory, and hands them on to the run. Collective.
Plan plan(const Parameters& parameters, const Communicator& comm);

}  // namespace miniapp::easywave::coast

#pragma once

#include <memory>

#include <miniapp/plugin.hpp>

#include "easywave/shared_inputs.hpp"

namespace miniapp::easywave::coast {

/// Reads a nonlinear case's inputs, estimates its memory, and hands them on to the run. Collective.
Plan plan(const Parameters& parameters, const Communicator& comm,
          const std::shared_ptr<SharedInputs>& shared);

}  // namespace miniapp::easywave::coast

#pragma once

#include <memory>
#include <miniapp/plugin.hpp>
#include "easywave/inputs.hpp"

namespace miniapp::easywave {

/// Sets up the simulation: the sea floor, the source, the gauges and the time loop. Collective.
std::unique_ptr<Simulation> create_tsunami(Inputs& inputs, const Decomposition& mesh);

}  // namespace miniapp::easywave

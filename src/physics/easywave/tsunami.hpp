#pragma once

#include <memory>
#include <miniapp/balance.hpp>
#include <miniapp/plugin.hpp>
#include "easywave/balance/groundwork.hpp"

namespace miniapp::easywave {

/// Sets up the simulation: the sea floor, the source, the gauges and the time loop. Collective.
std::unique_ptr<balance::Movable> create_tsunami(Groundwork& groundwork, const Meshes& meshes);

}  // namespace miniapp::easywave

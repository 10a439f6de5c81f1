#pragma once

#include <memory>

#include <miniapp/balance.hpp>

#include "easywave/balance/groundwork.hpp"

namespace miniapp::easywave::coast {

/// Sets up the nonlinear model: its grid, the earthquake, the gauges and the time loop. Collective.
std::unique_ptr<balance::Movable> create_inundation(Groundwork& groundwork, const Meshes& meshes);

}  // namespace miniapp::easywave::coast

#pragma once

#include <functional>
#include <vector>

#include "easywave/balance/groundwork.hpp"
#include "easywave/coast/case/setup.hpp"

namespace miniapp::easywave::nests {

/// Gives a grid the earthquake's uplifts on this rank's cells.
using InstallSource = std::function<void(coast::GridSetup& setup, const Box& cells)>;

/// Gathers what each nest starts from. Collective.
std::vector<coast::GridSetup> nest_setups(Groundwork& groundwork, const Meshes& meshes,
                                          const InstallSource& install_source);

}  // namespace miniapp::easywave::nests

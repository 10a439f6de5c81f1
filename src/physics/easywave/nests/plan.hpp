#pragma once

#include <miniapp/plugin.hpp>

#include "easywave/inputs.hpp"

namespace miniapp::easywave::nests {

/// Adds the nests' meshes to the outermost grid's plan. Each keeps an uplift for every one of the
/// rupture's `phases`.
void add_to_plan(Plan& plan, const Inputs& inputs, Index phases);

}  // namespace miniapp::easywave::nests

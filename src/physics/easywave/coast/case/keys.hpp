#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave::coast {

/// The keys that only the nonlinear model takes. All are optional.
Schema nonlinear_keys();

/// Refuses the keys that the case's equations or coordinates would leave without effect.
void refuse_idle_keys(const Parameters& parameters);

}  // namespace miniapp::easywave::coast

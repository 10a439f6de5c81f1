#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

Schema schema();

/// A case that writes easyWave's files also takes easyWave's numerical choices as its defaults.
inline bool stands_in_for_easywave(const Parameters& parameters) {
  return parameters.has("original.label");
}

/// These return `model.edge` and `source.sampling`, or the default that applies to the case.
std::string boundary_condition(const Parameters& parameters);
bool takes_cell_means(const Parameters& parameters);

}  // namespace miniapp::easywave

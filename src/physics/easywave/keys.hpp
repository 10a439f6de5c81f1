#pragma once

#include <miniapp/plugin.hpp>

namespace miniapp::easywave {

Schema schema();

/// A case that writes easyWave's files gives its answers too, unless its keys say otherwise.
inline bool stands_in_for_easywave(const Parameters& parameters) {
  return parameters.has("original.label");
}

/// `model.edge` and `source.sampling`, whose defaults depend on that.
std::string edge_rule(const Parameters& parameters);
bool takes_cell_means(const Parameters& parameters);

}  // namespace miniapp::easywave

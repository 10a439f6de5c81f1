#pragma once

#include <vector>

#include <miniapp/plugin.hpp>

#include "easywave/gauges/records.hpp"

namespace miniapp::easywave {

/// Warns if the waves are so low that `ssh.zero` has changed them: at the points of interest or,
/// without any, over most of the sea that they have reached. Collective.
void warn_of_weak_waves(const Parameters& parameters, const std::vector<Poi>& pois,
                        const std::vector<Records::Extremes>& extremes, const Ocean& ocean,
                        const Decomposition& mesh);

}  // namespace miniapp::easywave

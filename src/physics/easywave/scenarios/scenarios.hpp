#pragma once

#include <memory>

#include <miniapp/ensemble.hpp>

#include "easywave/shared_inputs.hpp"

namespace miniapp::easywave {

using PlanScenario = Plan (*)(const Parameters&, const Communicator&,
                              const std::shared_ptr<SharedInputs>&);

/// Returns the ensemble that the `scenarios` keys describe, or null without them. Collective.
std::shared_ptr<Ensemble> scenarios_of(const Parameters& parameters, const Communicator& comm,
                                       PlanScenario plan);

}  // namespace miniapp::easywave

#pragma once

// Spreads the grids over the ranks by their cost, which is counted in updates of one node of the
// linear model.

#include <memory>

#include <miniapp/balance.hpp>
#include <miniapp/plugin.hpp>

#include "easywave/balance/groundwork.hpp"

namespace miniapp::easywave {

using CreateModel = std::unique_ptr<balance::Movable> (*)(Groundwork&, const Meshes&);

inline bool may_rebalance(const Parameters& parameters, const Communicator& comm) {
  return parameters.flag("sweep.rebalance") && comm.size() > 1;
}

/// Creates a model whose cuts follow the wave. The mesh and the bytes are the outermost grid's.
/// Collective.
std::unique_ptr<Simulation> create_balanced(std::shared_ptr<Inputs> inputs,
                                            const Decomposition& mesh, Index stride,
                                            double bytes_per_cell, CreateModel create);

}  // namespace miniapp::easywave

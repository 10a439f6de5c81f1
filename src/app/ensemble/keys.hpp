#pragma once

#include <memory>

#include "miniapp/detail/core/plugin/ensemble.hpp"

namespace miniapp::app {

/// The keys with which any case becomes an ensemble.
Schema ensemble_keys();

/// Returns the ensemble that those keys or the plug-in's own describe, or null. Collective.
std::shared_ptr<Ensemble> ensemble_of(const Plugin& plugin, const Parameters& parameters,
                                      const Communicator& comm);

}  // namespace miniapp::app

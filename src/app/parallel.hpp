#pragma once

// The `parallel` keys of a case, and what the program makes of them.

#include <string>

#include "core/decomposition.hpp"
#include "core/parameters.hpp"
#include "core/runtime.hpp"
#include "core/schema.hpp"

namespace miniapp::app {

Schema parallel_keys();

struct Parallelism {
  ParallelOptions options;
  /// Why this transport was chosen, for the banner.
  std::string reason;
};

/// Collective, and needs a started Kokkos.
Parallelism choose_parallelism(const Parameters& parameters, const Runtime& runtime,
                               const Communicator& comm);

}  // namespace miniapp::app

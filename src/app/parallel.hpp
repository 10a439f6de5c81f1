#pragma once

// The `parallel` keys of a case, and what the program makes of them.

#include "app/case.hpp"
#include "core/runtime.hpp"
#include "halo/transport.hpp"

namespace miniapp::app {

Schema parallel_keys();

/// Collective, and needs a started Kokkos.
halo::Connection connect_ranks(const Case& loaded, const Partition& partition,
                               const Runtime& runtime, const Communicator& comm);

}  // namespace miniapp::app

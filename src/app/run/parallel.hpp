#pragma once

// The `parallel` keys of a case, and what the program makes of them.

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"
#include "miniapp/detail/halo/transport/transport.hpp"

namespace miniapp::app {

Schema parallel_keys();

/// Collective, and needs a started Kokkos.
halo::Connection connect_ranks(const Case& loaded, const Partition3& partition,
                               const Devices& devices, const Communicator& comm);

}  // namespace miniapp::app

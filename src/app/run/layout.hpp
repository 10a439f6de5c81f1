#pragma once

#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/core/runtime/runtime.hpp"

namespace miniapp::app {

/// How a case lies on its ranks.
struct Layout {
  Partition3 partition;
  /// Device memory on the rank with the largest subdomain. On a CPU, it includes the host's.
  double bytes_per_rank = 0;
  /// The part of it that the plug-in can do without.
  double optional_bytes_per_rank = 0;
  /// Host memory beside a GPU's.
  double host_bytes_per_rank = 0;
};

Layout lay_out(const Case& loaded, int ranks);

/// Throws an InputError on all ranks if the ranks of any device or node need more than it has
/// free, or a rank needs more than its `ulimit` leaves.
void require_memory(const Case& loaded, const Layout& layout, const Devices& devices,
                    const Communicator& comm);

}  // namespace miniapp::app

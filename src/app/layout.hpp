#pragma once

#include "app/case.hpp"
#include "core/runtime.hpp"

namespace miniapp::app {

/// How a case lies on its ranks.
struct Layout {
  Partition partition;
  /// Device memory on the rank with the largest subdomain.
  double bytes_per_rank = 0;
};

Layout lay_out(const Case& loaded, int ranks);

/// Throws an InputError on all ranks if the ranks of any device need more than it has free.
void require_memory(const Case& loaded, const Layout& layout, const Runtime& runtime,
                    const Communicator& comm);

}  // namespace miniapp::app

#pragma once

#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/sweep/kernel.hpp"

namespace miniapp::sweep {

/// For the schema of a plug-in that makes several sweeps a pass.
inline Key depth_key() {
  return Key::integer("sweep.depth",
                      "Most sweeps for one pass over memory and one halo exchange; 1 is the plain "
                      "algorithm, and 0 the back end's best")
      .at_least(0)
      .at_most(most_depth)
      .by_default(0)
      .adjustable();
}

}  // namespace miniapp::sweep

#pragma once

#include <miniapp/plugin.hpp>
#include "easywave/inputs.hpp"

namespace miniapp::easywave {

/// Balances the load statically: each row and each column of ranks gets an equal area of sea.
/// Collective.
Partition split_by_sea(Inputs& inputs, const Extent& nodes, const Split& split,
                       const Communicator& comm);

}  // namespace miniapp::easywave

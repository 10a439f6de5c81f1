#pragma once

#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp {

/// Throws an Error on all ranks, with the variable's name and the reason, if any variable's axes
/// do not describe its slabs. `mesh` is the size of the plan's mesh. Collective.
template <int D = 2>
void check_axes(const std::vector<Variable>& variables, const ExtentOf<D>& mesh,
                const Communicator& comm);

}  // namespace miniapp

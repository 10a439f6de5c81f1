#pragma once

#include <string>
#include <vector>

#include "miniapp/run.hpp"

namespace miniapp::app {

/// Joins the ranks' slabs of the named variable on the root. Values in no slab are zero, as in a
/// file. Collective.
GatheredVariable gather_variable(const std::vector<Variable>& variables, const std::string& name,
                                 const Communicator& comm);

}  // namespace miniapp::app

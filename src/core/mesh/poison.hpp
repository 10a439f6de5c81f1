#pragma once

// With `parallel.poison_ghosts`, ghost cells hold NaN whenever they are not to be read.

#include "miniapp/detail/core/mesh/decomposition.hpp"
#include "miniapp/detail/core/plugin/variable.hpp"

namespace miniapp {

/// Fills a slab of float or double in device memory with NaN.
void poison(const Slab& cells);

/// The ghost cells that stand for cells of the mesh, in global indices.
template <int D = 2>
std::vector<BoxOf<D>> exchanged_ghosts(const DecompositionOf<D>& decomposition, int halo);

}  // namespace miniapp

#pragma once

#include <functional>

#include <miniapp/plugin.hpp>

namespace miniapp::jacobi {

/// Gives a separable function's factor for an axis, at a global index.
using Factor = std::function<double(int axis, Index cell)>;

/// Sets those of these global cells that the field holds to the product of their factors. The host
/// works the factors out, since a GPU's sines differ from its own in the last bit.
template <class Real, int D>
void set_separable(const Field<Real, D>& u, const BoxOf<D>& cells, const Factor& factor);

}  // namespace miniapp::jacobi

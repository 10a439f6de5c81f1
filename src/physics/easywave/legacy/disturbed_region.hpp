#pragma once

#include <miniapp/mesh.hpp>

namespace miniapp::easywave {

/// Returns the region that easyWave's grid files cover: the bounding box of the nodes that have an
/// arrival, or whose height or maximum exceeds `least`. Collective.
Box disturbed_region(const Decomposition& mesh, const Field<float>& height,
                     const Field<float>& peak, const Field<float>& arrival, float least);

}  // namespace miniapp::easywave

#pragma once

#include "radiance/scene/scene.hpp"

namespace miniapp::radiance {

/// Gives a scene that has its profiles the rays of the case, and checks that each can be traced.
void read_rays(const Parameters& parameters, Scene& scene);

}  // namespace miniapp::radiance

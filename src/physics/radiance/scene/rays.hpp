#pragma once

#include "radiance/scene/scene.hpp"

namespace miniapp::radiance {

/// Gives a scene that has its profiles the rays and the field of view of the case, and checks
/// that each ray can be traced.
void read_rays(const Parameters& parameters, Scene& scene);

}  // namespace miniapp::radiance

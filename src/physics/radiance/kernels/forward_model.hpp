#pragma once

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// Puts the kernels for one package into a queue.
void launch_forward_model(const Workspace& work, const Model& model, const ExecutionSpace& queue);

}  // namespace miniapp::radiance

#pragma once

#include "radiance/kernels/workspace.hpp"

namespace miniapp::radiance {

/// Launches the kernels for one package into a stream.
void launch_forward_model(const Workspace& work, const Model& model, const ExecutionSpace& stream);

}  // namespace miniapp::radiance

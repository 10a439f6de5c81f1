#pragma once

// Stencil kernels with temporal blocking.

#include "miniapp/detail/sweep/depth_key.hpp"
#include "miniapp/detail/sweep/sweep.hpp"
#include "miniapp/mesh.hpp"

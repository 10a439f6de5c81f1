#pragma once

// Public: several sweeps of a stencil for one pass over memory.

#include "miniapp/mesh.hpp"
#include "sweep/depth_key.hpp"
#include "sweep/sweep.hpp"

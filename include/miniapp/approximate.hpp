#pragma once

// Fast reciprocals, roots and powers for kernels in single precision.

#include "miniapp/detail/core/runtime/approximate.hpp"

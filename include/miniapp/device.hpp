#pragma once

// The processor that runs the kernels, and its memory, for files that do not include Kokkos.

#include "miniapp/detail/core/runtime/device.hpp"
#include "miniapp/detail/core/runtime/host_memory.hpp"
#include "miniapp/detail/core/runtime/launch_graph.hpp"
#include "miniapp/detail/core/runtime/subnormals.hpp"
#include "miniapp/detail/io/host_array.hpp"
#include "miniapp/detail/io/host_copy.hpp"

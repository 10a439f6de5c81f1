#pragma once

// What a plug-in is, with its parameters, errors, messages and timers. It needs no Kokkos.

#include "miniapp/detail/core/plugin/plugin.hpp"
#include "miniapp/detail/core/runtime/error.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/core/runtime/timers.hpp"
#include "miniapp/detail/sweep/depth_key.hpp"
#include "miniapp/detail/sweep/tiles.hpp"

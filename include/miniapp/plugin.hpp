#pragma once

// Public: what a plug-in is, its parameters, its errors and its messages. It needs no Kokkos.

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/plugin.hpp"
#include "core/timers.hpp"

#pragma once

// Cases that stand for many runs, and what is gathered from them. It needs no Kokkos.

#include "miniapp/detail/core/plugin/ensemble.hpp"

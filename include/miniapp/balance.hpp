#pragma once

// Dynamic load balancing, for work that spreads over a mesh. It needs no Kokkos.

#include "miniapp/detail/balance/cuts.hpp"
#include "miniapp/detail/balance/rebalancing.hpp"
#include "miniapp/detail/balance/saved_in_memory.hpp"
#include "miniapp/detail/balance/workload.hpp"

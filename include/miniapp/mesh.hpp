#pragma once

// Fields, loops over them, reductions and halo exchanges.

#include "miniapp/detail/core/mesh/field.hpp"
#include "miniapp/detail/core/mesh/loop.hpp"
#include "miniapp/detail/core/mesh/reduce.hpp"
#include "miniapp/detail/halo/exchange.hpp"
#include "miniapp/detail/halo/global_sums.hpp"
#include "miniapp/detail/io/host_array.hpp"

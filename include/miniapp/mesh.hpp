#pragma once

// Public: fields, loops over them, reductions and halo exchanges.

#include "core/field.hpp"
#include "core/loop.hpp"
#include "core/reduce.hpp"
#include "halo/exchange.hpp"

#pragma once

// When a solver stops, and the record of its passes, for files that do not include Kokkos.

#include "miniapp/detail/solve/convergence.hpp"

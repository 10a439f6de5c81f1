#pragma once

// The coordinates of a mesh of equal cells, from the keys of a case. It needs no Kokkos.

#include "miniapp/detail/core/case/uniform_grid.hpp"

#pragma once

// Sampling a field at points into a time series. It needs no Kokkos.

#include "miniapp/detail/io/time_series.hpp"

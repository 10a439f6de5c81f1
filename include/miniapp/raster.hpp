#pragma once

// Reading gridded data, such as relief, in any of the supported formats.

#include "miniapp/detail/io/raster/raster.hpp"
#include "miniapp/detail/io/raster/raster_file.hpp"
#include "miniapp/detail/io/raster/raster_series.hpp"
#include "miniapp/detail/io/raster/window.hpp"

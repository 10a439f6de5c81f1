#pragma once

// Reading a value for each cell, such as a material map, from an HDF5 or netCDF file.

#include "miniapp/detail/io/volume/volume_file.hpp"

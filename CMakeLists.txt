cmake_minimum_required(VERSION 3.22)
project(miniapp VERSION 0.1.0 LANGUAGES C CXX)

option(MINIAPP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MINIAPP_NETCDF "Read netCDF grids" ON)
option(MINIAPP_WERROR "Treat warnings as errors" OFF)
option(MINIAPP_FUZZ "Link the fuzz targets; see the preset fuzz" OFF)
set(MINIAPP_MARCH native CACHE STRING "The CPU to build for, as in -march; empty for any")
set(MINIAPP_PLUGINS "" CACHE STRING "The plug-ins to build; empty for all in src/physics")

if(NOT MINIAPP_PLUGINS)
  set(physics ${PROJECT_SOURCE_DIR}/src/physics)
  file(GLOB MINIAPP_PLUGINS CONFIGURE_DEPENDS RELATIVE ${physics} ${physics}/*)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Dependencies.cmake)
include(cmake/CompilerOptions.cmake)
include(cmake/Targets.cmake)

add_subdirectory(src)

if(MINIAPP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

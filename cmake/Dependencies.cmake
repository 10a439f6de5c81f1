# Finds the libraries, and gathers all but Kokkos in the target miniapp_dependencies.

find_package(MPI REQUIRED COMPONENTS C)

find_package(Threads REQUIRED)

# A serial HDF5 does as well, but a cluster's netCDF is usually built on the parallel one.
option(HDF5_PREFER_PARALLEL "Take a parallel HDF5 where both kinds are installed" ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
if(HDF5_VERSION MATCHES "^1\\.12\\.0")
  message(FATAL_ERROR
    "HDF5 1.12.0 cannot open files without locks. Load another version from 1.10.7 on, or set "
    "HDF5_ROOT; then configure again in an empty build folder.")
endif()

find_package(ZLIB REQUIRED)

find_package(Kokkos REQUIRED)
if(NOT Kokkos_VERSION VERSION_GREATER_EQUAL 4)
  # Debian's target lists an include folder that does not exist.
  foreach(target Kokkos::kokkos Kokkos::kokkoscore Kokkos::kokkoscontainers
                 Kokkos::kokkosalgorithms)
    if(TARGET ${target})
      set_target_properties(${target} PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
  endforeach()
endif()

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_LESS 9)
  message(FATAL_ERROR
    "fmt ${fmt_VERSION} is too old. Install version 9 or later and set fmt_ROOT, or use a newer "
    "distribution; then configure again in an empty build folder.")
endif()
find_package(yaml-cpp REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

if(MINIAPP_NETCDF)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(netcdf IMPORTED_TARGET netcdf>=4.6.2)
  if(NOT netcdf_FOUND)
    message(FATAL_ERROR
      "netCDF-C was not found. Load your site's module or install libnetcdf-dev; or configure "
      "with -DMINIAPP_NETCDF=OFF, and give grids in another format.")
  endif()
endif()

add_library(miniapp_dependencies INTERFACE)
target_link_libraries(miniapp_dependencies INTERFACE
  MPI::MPI_C Threads::Threads hdf5::hdf5_hl hdf5::hdf5 ZLIB::ZLIB fmt::fmt CLI11::CLI11
  nlohmann_json::nlohmann_json
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> ${CMAKE_DL_LIBS})
target_compile_definitions(miniapp_dependencies INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

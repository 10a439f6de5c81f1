# Our driver for hypre. HYPRE_ROOT names an installation other than the system's.
cmake_minimum_required(VERSION 3.22)
project(hypre_driver LANGUAGES C CXX)

find_package(MPI REQUIRED COMPONENTS C)
find_path(HYPRE_INCLUDE HYPRE_struct_ls.h HINTS ${HYPRE_ROOT} PATH_SUFFIXES include hypre REQUIRED)
find_library(HYPRE_LIBRARY HYPRE HINTS ${HYPRE_ROOT} PATH_SUFFIXES lib lib64 REQUIRED)
set(HYPRE_NEEDS "" CACHE STRING "What a static hypre must be linked with, such as CUDA's libraries")

add_executable(pcg-pfmg pcg_pfmg.cpp)
target_compile_features(pcg-pfmg PRIVATE cxx_std_20)
target_compile_options(pcg-pfmg PRIVATE -O2)
target_compile_definitions(pcg-pfmg PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_include_directories(pcg-pfmg SYSTEM PRIVATE ${HYPRE_INCLUDE})
target_link_libraries(pcg-pfmg PRIVATE ${HYPRE_LIBRARY} ${HYPRE_NEEDS} MPI::MPI_C)

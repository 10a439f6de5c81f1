# miniapp_options is for all code. miniapp_kokkos is for code that includes Kokkos: only that
# goes through the GPU compiler, which is slow.

include(${CMAKE_CURRENT_LIST_DIR}/SupportedKokkos.cmake)

option(MINIAPP_CHECKED "Check every index, and what each sweep declares, as Debug builds do" OFF)

add_library(miniapp_options INTERFACE)
# CMake does not optimise a project that names no build type.
target_compile_options(miniapp_options INTERFACE $<$<CONFIG:>:-O3>)
target_compile_definitions(miniapp_options INTERFACE $<$<CONFIG:>:NDEBUG>
  $<$<OR:$<BOOL:${MINIAPP_CHECKED}>,$<CONFIG:Debug>>:MINIAPP_CHECKED>)
target_compile_features(miniapp_options INTERFACE cxx_std_20)
target_link_libraries(miniapp_options INTERFACE miniapp_dependencies)
# A compiler that fuses multiply-adds by itself would make results depend on the rank count.
target_compile_options(miniapp_options INTERFACE
  -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(Kokkos_ENABLE_HIP)
  # In device code, the flag makes Clang call an OpenMP runtime that is not linked.
  target_compile_options(miniapp_options INTERFACE "SHELL:-Xarch_host -fopenmp-simd")
else()
  target_compile_options(miniapp_options INTERFACE -fopenmp-simd)
endif()
if(MINIAPP_MARCH)
  target_compile_options(miniapp_options INTERFACE -march=${MINIAPP_MARCH})
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(miniapp_options INTERFACE -mprefer-vector-width=512)
endif()

add_library(miniapp_kokkos INTERFACE)
target_link_libraries(miniapp_kokkos INTERFACE miniapp_options Kokkos::kokkos)
if(Kokkos_ENABLE_CUDA)
  target_compile_options(miniapp_kokkos INTERFACE --fmad=false --expt-relaxed-constexpr)
  # nvcc cannot evaluate fmt's compile-time check of format strings.
  target_compile_definitions(miniapp_kokkos INTERFACE FMT_USE_CONSTEXPR=1
    $<IF:$<VERSION_LESS:${fmt_VERSION},11>,FMT_CONSTEVAL=,FMT_USE_CONSTEVAL=0>)
elseif(Kokkos_ENABLE_HIP)
  # Clang 19 crashes on easyWave's kernel once it has packed its floats in pairs.
  target_compile_options(miniapp_kokkos INTERFACE "SHELL:-Xarch_device -fno-slp-vectorize")
endif()

# Most files take longer to parse the libraries' headers than to compile. This makes the targets
# miniapp_headers_SOURCES and miniapp_headers_KERNELS, whose precompiled headers the others reuse.

option(MINIAPP_PRECOMPILE "Precompile the libraries' headers, in a CPU build" ON)
if(NOT MINIAPP_PRECOMPILE OR CMAKE_UNITY_BUILD OR Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  return()
endif()

set(nothing ${PROJECT_BINARY_DIR}/nothing.cpp)
file(CONFIGURE OUTPUT ${nothing} CONTENT "")
foreach(kind SOURCES KERNELS)
  add_library(miniapp_headers_${kind} OBJECT ${nothing})
  target_link_libraries(miniapp_headers_${kind} PRIVATE miniapp_options)
  target_precompile_headers(miniapp_headers_${kind} PRIVATE
    <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
    <span> <string> <variant> <vector> <fmt/format.h>)
endforeach()
target_link_libraries(miniapp_headers_KERNELS PRIVATE miniapp_kokkos)
target_precompile_headers(miniapp_headers_KERNELS PRIVATE <Kokkos_Core.hpp>)

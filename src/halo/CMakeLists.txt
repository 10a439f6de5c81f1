miniapp_add_layer(halo
  SOURCES routes.cpp
          transport/gpu_awareness.cpp
  KERNELS exchange.cpp
          transport/messenger.cpp transport/mpi_messenger.cpp transport/round_timer.cpp
          transport/stream.cpp transport/transport.cpp)

# AMD's RCCL has NCCL's interface.
if(MINIAPP_NCCL AND Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit QUIET)
  set(hints ${NCCL_ROOT} $ENV{NCCL_ROOT} $ENV{NCCL_HOME} ${CUDAToolkit_LIBRARY_ROOT}
            ${CUDAToolkit_BIN_DIR}/..)
  find_file(NCCL_HEADER nccl.h HINTS ${hints} PATH_SUFFIXES include)
  find_library(NCCL_LIBRARY nccl HINTS ${hints} PATH_SUFFIXES lib lib64)
elseif(MINIAPP_NCCL AND Kokkos_ENABLE_HIP)
  set(hints ${NCCL_ROOT} $ENV{NCCL_ROOT} $ENV{ROCM_PATH} /opt/rocm)
  find_file(NCCL_HEADER rccl.h HINTS ${hints} PATH_SUFFIXES include/rccl include rccl)
  find_library(NCCL_LIBRARY rccl HINTS ${hints} PATH_SUFFIXES lib lib64)
endif()

if(MINIAPP_NCCL AND NCCL_HEADER AND NCCL_LIBRARY)
  message(STATUS "The nccl transport uses ${NCCL_LIBRARY}")
  target_sources(miniapp_halo_kernels PRIVATE transport/nccl_messenger.cpp)
  file(CONFIGURE OUTPUT generated/nccl_location.hpp CONTENT
       "#include \"${NCCL_HEADER}\"\n#define MINIAPP_NCCL_LIBRARY \"${NCCL_LIBRARY}\"\n")
  target_include_directories(miniapp_halo_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
else()
  if(MINIAPP_NCCL AND (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP))
    message(WARNING "NCCL or RCCL was not found, so runs on several GPUs will be slower. Set "
                    "NCCL_ROOT, or configure with -DMINIAPP_NCCL=OFF.")
  endif()
  target_sources(miniapp_halo_kernels PRIVATE transport/no_nccl.cpp)
endif()

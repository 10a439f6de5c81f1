# Refuses a Kokkos with which the kernels would not compile, or would give wrong answers.

# The kernels take any back end but CUDA and HIP for a CPU whose loops end before they return.
set(unsupported_back_ends ${Kokkos_DEVICES})
list(FILTER unsupported_back_ends EXCLUDE REGEX "^(SERIAL|OPENMP|THREADS|PTHREAD|CUDA|HIP)$")
if(unsupported_back_ends)
  message(FATAL_ERROR
    "Kokkos's back end ${unsupported_back_ends} is not supported. Set Kokkos_ROOT to a Kokkos with "
    "only Serial, OpenMP, Threads, CUDA or HIP; then configure again in an empty build folder.")
endif()

# SharedHostPinnedSpace came with 4.0, and partition_space for constant weights with 4.1.
if(Kokkos_DEVICES MATCHES "CUDA|HIP" AND Kokkos_VERSION VERSION_LESS 4.1)
  message(FATAL_ERROR
    "Kokkos ${Kokkos_VERSION} is too old for a GPU build. Set Kokkos_ROOT to version 4.1 or later; "
    "then configure again in an empty build folder.")
endif()

# This is the default of Kokkos 4.2 to 4.4. One GPU and the host transport are not affected.
if(Kokkos_DEVICES MATCHES CUDA AND Kokkos_OPTIONS MATCHES IMPL_CUDA_MALLOC_ASYNC)
  message(WARNING
    "This Kokkos allocates with cudaMallocAsync, whose memory a GPU-aware MPI may fail to send. "
    "Build Kokkos with -DKokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC=OFF, or run with "
    "--set parallel.transport=host.")
endif()

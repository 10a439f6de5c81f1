miniapp_add_tests(volume RANKS 1 2 3 7 8 KERNELS exchange_test.cpp files_test.cpp)

# In a GPU build this transport needs a GPU-aware MPI, so there it is tested on request.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_test(NAME volume.device_transport
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS}
            $<TARGET_FILE:volume_tests>)
  miniapp_allow_many_ranks(volume.device_transport)
  set_property(TEST volume.device_transport APPEND PROPERTY
               ENVIRONMENT MINIAPP_TEST_TRANSPORT=device)
endif()

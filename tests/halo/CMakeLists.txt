miniapp_add_tests(halo RANKS 1 2 3 6 7 KERNELS exchange_test.cpp transport_test.cpp)

# In a GPU build this transport needs a GPU-aware MPI, so there it is tested on request.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_test(NAME halo.device_transport
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS}
            $<TARGET_FILE:halo_tests>)
  miniapp_allow_many_ranks(halo.device_transport)
  set_property(TEST halo.device_transport APPEND PROPERTY ENVIRONMENT MINIAPP_TEST_TRANSPORT=device)
endif()

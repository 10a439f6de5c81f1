# Runs the checks of Kokkos on what a Kokkos would say of itself. An empty message expects silence.
function(miniapp_add_kokkos_check name version devices options message)
  add_test(NAME configure.${name} COMMAND ${CMAKE_COMMAND}
    -DKokkos_VERSION=${version} "-DKokkos_DEVICES=${devices}" -DKokkos_OPTIONS=${options}
    -P ${PROJECT_SOURCE_DIR}/cmake/SupportedKokkos.cmake)
  if(message)
    set_tests_properties(configure.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
  else()
    set_tests_properties(configure.${name} PROPERTIES FAIL_REGULAR_EXPRESSION CMake)
  endif()
endfunction()

miniapp_add_kokkos_check(refuses_sycl 4.6.1 "SERIAL;SYCL" "" "Error.*SYCL is not supported")
miniapp_add_kokkos_check(refuses_openmp_target 4.4.1 "OPENMP;OPENMPTARGET" ""
                         "Error.*OPENMPTARGET is not supported")
miniapp_add_kokkos_check(refuses_old_gpu_kokkos 4.0.1 "SERIAL;CUDA" "" "Error.*too old")
miniapp_add_kokkos_check(warns_of_malloc_async 4.3.1 CUDA IMPL_CUDA_MALLOC_ASYNC
                         "Warning.*cudaMallocAsync")
miniapp_add_kokkos_check(accepts_hip 4.1.0 "OPENMP;HIP" "" "")
miniapp_add_kokkos_check(accepts_old_cpu_kokkos 3.4.0 SERIAL "" "")

miniapp_add_tests(sweep RANKS 1 2 3 6 7
  SOURCES schedule_test.cpp tiles_test.cpp
  KERNELS checked_cell_test.cpp fixed_point_sum_test.cpp sweep_test.cpp three_dimensions_test.cpp
          wide_stencils_test.cpp)

# The rules are the same on every back end, and a GPU's compiler has no cheap syntax check.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_test(NAME sweep.mistakes
    COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_BINARY_DIR}/include
            -DFLAGS=$<$<STREQUAL:${CMAKE_CXX_COMPILER_ID},Clang>:-ferror-limit=0>
            -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cxx
            -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)
endif()

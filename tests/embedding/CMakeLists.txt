if(NOT jacobi IN_LIST MINIAPP_PLUGINS)
  return()
endif()

miniapp_add_tests(run RANKS 1 3 PLUGINS jacobi SOURCES check_axes_test.cpp run_test.cpp)

set(example ${PROJECT_SOURCE_DIR}/examples/embedding)
miniapp_add_program(side-by-side SOURCES ${example}/side_by_side.cpp
                    LIBRARIES miniapp::physics MPI::MPI_C)
set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG} 2)
add_test(NAME embedding.equals_separate_runs COMMAND ${CMAKE_COMMAND}
  "-DLAUNCHER=${launcher}" -DEXAMPLE=$<TARGET_FILE:side-by-side> -DCASES=${example}
  -DMINIAPP=$<TARGET_FILE:miniapp> -DCOMPARE=$<TARGET_FILE:miniapp::compare>
  -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/runs -P ${CMAKE_CURRENT_SOURCE_DIR}/SeparateRuns.cmake)
miniapp_allow_many_ranks(embedding.equals_separate_runs)

miniapp_add_tests(solve RANKS 1 2 3 7
  SOURCES coarsening_test.cpp
  KERNELS conduction_test.cpp solver_test.cpp)

miniapp_add_tests(sweep RANKS 1 2 3 6 7
  SOURCES schedule_test.cpp tiles_test.cpp
  KERNELS fixed_point_sum_test.cpp sweep_test.cpp)

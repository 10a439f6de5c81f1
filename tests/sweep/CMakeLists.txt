miniapp_add_tests(sweep SOURCES schedule_test.cpp KERNELS fixed_point_sum_test.cpp sweep_test.cpp
                  RANKS 1 2 3 6 7)

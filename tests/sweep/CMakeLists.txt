miniapp_add_tests(sweep SOURCES schedule_test.cpp KERNELS sweep_test.cpp RANKS 1 2 3 6 7)

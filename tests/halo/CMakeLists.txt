miniapp_add_tests(halo RANKS 1 2 3 6 7 KERNELS exchange_test.cpp transport_test.cpp)

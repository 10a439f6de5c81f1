miniapp_add_tests(io RANKS 1 2 3 7 SOURCES measures_test.cpp root_file_test.cpp KERNELS fields_test.cpp)

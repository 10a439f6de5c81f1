miniapp_add_tests(core RANKS 1
  SOURCES binding_test.cpp reproducible_sum_test.cpp hash_test.cpp host_memory_test.cpp
          partition_test.cpp schema_test.cpp text_test.cpp)
miniapp_add_tests(collectives RANKS 1 2 3 7 KERNELS collectives_test.cpp)

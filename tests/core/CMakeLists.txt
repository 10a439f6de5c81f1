miniapp_add_tests(core RANKS 1
  SOURCES binding_test.cpp reproducible_sum_test.cpp hash_test.cpp host_memory_test.cpp
          partition_test.cpp schema_test.cpp text_test.cpp)
miniapp_add_tests(collectives RANKS 1 2 3 7 KERNELS collectives_test.cpp)

miniapp_add_tests(checked_index RANKS 1 KERNELS checked_test.cpp)
target_compile_definitions(checked_index_test_objects_kernels PRIVATE MINIAPP_CHECKED)
set_tests_properties(checked_index.1_ranks PROPERTIES PASS_REGULAR_EXPRESSION
  "cell \\(5, 2(, 0)?\\) is outside (the field 'heat'|a field) of 4 x 3( x 1)? cells with a halo of 1")

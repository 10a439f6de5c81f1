miniapp_add_tests(files RANKS 1 2 3 7 SOURCES variable_file_test.cpp)

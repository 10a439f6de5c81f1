miniapp_add_tests(easywave SOURCES input_test.cpp KERNELS okada_test.cpp PLUGINS easywave RANKS 1)

set(parsers fault.cpp fault_file.cpp flags.cpp poi_file.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/physics/easywave/)
miniapp_add_fuzzer(easywave easywave_fuzzer.cpp ${parsers})

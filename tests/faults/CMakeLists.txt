add_library(failing_disk MODULE failing_disk.cpp)
target_compile_features(failing_disk PRIVATE cxx_std_20)
set_target_properties(failing_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

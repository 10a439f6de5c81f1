add_executable(miniapp-compare datasets.cpp main.cpp results.cpp)
add_executable(miniapp::compare ALIAS miniapp-compare)
target_link_libraries(miniapp-compare PRIVATE miniapp_options miniapp_framework)
set_target_properties(miniapp-compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

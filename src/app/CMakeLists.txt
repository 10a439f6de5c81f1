miniapp_add_layer(app
  SOURCES banner.cpp case.cpp command_line.cpp fingerprint.cpp held_file.cpp
          inputs.cpp layout.cpp main.cpp output.cpp parallel.cpp program.cpp progress.cpp resume.cpp
          run.cpp run_folder.cpp stepping.cpp stopping.cpp)
# Alone in its object, it is never linked into a program that has a main of its own.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(miniapp)
target_link_libraries(miniapp PRIVATE miniapp_framework)
set_target_properties(miniapp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

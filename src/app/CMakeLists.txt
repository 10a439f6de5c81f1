miniapp_add_layer(app
  SOURCES ensemble/keys.cpp ensemble/lane.cpp ensemble/outcomes.cpp ensemble/roster.cpp
          ensemble/scheduler.cpp
          output/fingerprint.cpp output/gather.cpp output/held_file.cpp output/inputs.cpp
          output/output.cpp output/resume.cpp output/run_folder.cpp
          output/formats.cpp output/point_tables.cpp
          program/banner.cpp program/command_line.cpp program/main.cpp program/program.cpp
          program/progress.cpp
          run/benchmark.cpp run/case.cpp run/execution.cpp run/layout.cpp run/measuring.cpp
          run/parallel.cpp run/run.cpp run/stepping.cpp run/stopping.cpp)
# Alone in its object, it is never linked into a program that has a main of its own.
set_source_files_properties(program/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(miniapp)
target_link_libraries(miniapp PRIVATE miniapp_framework)
set_target_properties(miniapp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

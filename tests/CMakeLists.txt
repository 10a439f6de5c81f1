find_package(GTest REQUIRED)

# Built as the product is, the tests would take longer to compile than everything else together. The
# system and conformance tests run the kernels as they are optimised.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_compile_options($<$<CONFIG:Release>:-O1>)
endif()

add_library(miniapp_test_support INTERFACE)
target_include_directories(miniapp_test_support INTERFACE . ${PROJECT_SOURCE_DIR}/src/physics)
target_link_libraries(miniapp_test_support INTERFACE GTest::gtest GTest::gmock)
miniapp_add_objects(miniapp_test_main SOURCES support/main.cpp LIBRARIES miniapp_test_support)

add_custom_target(unit_tests)

# A GoogleTest program, build/tests/<name>_tests, that CTest runs on each count of RANKS.
function(miniapp_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;PLUGINS;RANKS")
  miniapp_add_objects(${name}_test_objects SOURCES ${arg_SOURCES} KERNELS ${arg_KERNELS}
                      LIBRARIES miniapp_test_support)
  list(TRANSFORM arg_PLUGINS PREPEND miniapp_)
  add_executable(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE
    ${name}_test_objects ${arg_PLUGINS} miniapp_test_main miniapp_framework)
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(unit_tests ${name}_tests)
  foreach(ranks ${arg_RANKS})
    add_test(NAME ${name}.${ranks}_ranks
      COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
              $<TARGET_FILE:${name}_tests>)
    miniapp_allow_many_ranks(${name}.${ranks}_ranks)
  endforeach()
endfunction()

if(MINIAPP_FUZZ)
  add_library(miniapp_fuzz_support STATIC support/fuzz.cpp)
  target_link_libraries(miniapp_fuzz_support PUBLIC miniapp_options miniapp_test_support
                                             PRIVATE miniapp_core miniapp_kokkos)
  add_custom_target(fuzzers)
endif()

# A libFuzzer program, build-fuzz/tests/<name>_fuzzer, from a file that defines test::parse and
# the sources of the parser. Other builds only tell the linter how to read that file.
function(miniapp_add_fuzzer name target_source)
  if(NOT MINIAPP_FUZZ)
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${target_source})
    target_link_libraries(${name}_fuzzer PRIVATE miniapp_options miniapp_test_support)
    return()
  endif()
  add_executable(${name}_fuzzer ${target_source} ${ARGN})
  target_link_libraries(${name}_fuzzer PRIVATE miniapp_fuzz_support -fsanitize=fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

# Every folder with a CMakeLists.txt, so that a new plug-in's tests need no line here.
file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  if(folder MATCHES "^physics/([^/]+)" AND NOT CMAKE_MATCH_1 IN_LIST MINIAPP_PLUGINS)
    continue()
  endif()
  if(folder)
    add_subdirectory(${folder})
  endif()
endforeach()

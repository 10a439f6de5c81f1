# The public functions, for plug-ins inside and outside this project. In each, KERNELS are the
# files that include Kokkos and SOURCES are all others.

# The program <name>: miniapp's command line, with the plug-ins that these files register. It
# also gets the plug-in bandwidth, with which miniapp-study measures the machine.
function(miniapp_add_program name)
  miniapp_add_objects(${name}_plugins ${ARGN})
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}_plugins miniapp::probes miniapp::framework)
endfunction()

# A CTest test that runs the program target on a case of two steps or more, with any further
# arguments. See Conformance.cmake for what it demands. After JOB_RESULTS come the names of any
# results that measure the job and not the solution, and so may change with a resume.
function(miniapp_add_conformance_test name program case)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" JOB_RESULTS)
  cmake_path(ABSOLUTE_PATH case)
  set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
    "-DLAUNCHER=${launcher}" "-DJOB_RESULTS=${arg_JOB_RESULTS}"
    "-DRUN=$<TARGET_FILE:${program}>;${case};${arg_UNPARSED_ARGUMENTS}"
    -DCOMPARE=$<TARGET_FILE:miniapp::compare> -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/${name}.runs
    -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Conformance.cmake)
  add_dependencies(${program} miniapp::compare)
  miniapp_allow_many_ranks(${name})
endfunction()

# Run at every build; the output file changes only when the commit does.

execute_process(COMMAND git describe --always --dirty --abbrev=12
  WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_QUIET)
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
string(STRIP "${FLAGS}" FLAGS)
configure_file(${SOURCE_DIR}/src/io/build_info.cpp.in ${OUTPUT} @ONLY)

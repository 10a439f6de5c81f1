# In each function, KERNELS are the files that include Kokkos and SOURCES are all others.

# Makes <name>, which hands the compiled files to whatever links it directly.
function(miniapp_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;LIBRARIES")
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ${arg_LIBRARIES})
  foreach(kind SOURCES KERNELS)
    if(arg_${kind})
      string(TOLOWER ${name}_${kind} objects)
      add_library(${objects} OBJECT ${arg_${kind}})
      target_link_libraries(${objects} PRIVATE miniapp_options ${arg_LIBRARIES})
      # nvcc does not take the GNU dialects of C++.
      set_target_properties(${objects} PROPERTIES CXX_EXTENSIONS OFF)
      if(TARGET miniapp_headers_${kind} AND NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(${objects} REUSE_FROM miniapp_headers_${kind})
      endif()
      target_sources(${name} INTERFACE $<TARGET_OBJECTS:${objects}>)
    endif()
  endforeach()
  if(arg_KERNELS)
    target_link_libraries(${name}_kernels PRIVATE miniapp_kokkos)
  endif()
endfunction()

# Adds a folder's files to the framework's library.
function(miniapp_add_layer name)
  miniapp_add_objects(miniapp_${name} ${ARGN})
  target_link_libraries(miniapp_framework PRIVATE miniapp_${name})
endfunction()

# Plug-ins are linked as objects: nothing refers to them, so a library's would be dropped.
function(miniapp_add_plugin name)
  miniapp_add_objects(miniapp_${name} ${ARGN})
  target_link_libraries(miniapp PRIVATE miniapp_${name})
endfunction()

# Lets a test start more ranks than there are cores. Bound, tests that run side by side would
# all take the first core.
function(miniapp_allow_many_ranks test)
  set(environment OMP_PROC_BIND=false OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_hwloc_base_binding_policy=none)
  # Open MPI 4 removes its temporary folder as it ends, which would stop a test that is starting.
  string(MD5 key ${CMAKE_CURRENT_BINARY_DIR}/${test})
  list(APPEND environment OMPI_MCA_orte_top_session_dir=/tmp/ompi.${key})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# Makes <name>, which links all of a static library, so that its plug-ins register themselves.
function(miniapp_link_whole name library)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(${name} INTERFACE ${library} miniapp::framework)
  if(TARGET ${library})
    set(library $<TARGET_FILE:${library}>)
  endif()
  # As one option, the three words stay together when a program links several such libraries.
  target_link_options(${name} INTERFACE "LINKER:--whole-archive,${library},--no-whole-archive")
endfunction()

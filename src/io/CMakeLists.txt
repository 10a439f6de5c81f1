set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
string(APPEND flags " $<JOIN:$<TARGET_PROPERTY:miniapp_options,INTERFACE_COMPILE_OPTIONS>, >")
add_custom_target(miniapp_build_info
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
          -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DBUILD_TYPE=$<IF:$<CONFIG:>,none,$<CONFIG>>" "-DFLAGS=${flags}"
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
  BYPRODUCTS ${build_info} VERBATIM)

miniapp_add_layer(io
  SOURCES ${build_info} provenance.cpp summary.cpp xdmf.cpp
          cf/reference_systems.cpp
          files/atomic_file.cpp files/claim.cpp files/root_file.cpp
          hdf5/checkpoint.cpp hdf5/checksum.cpp hdf5/collective_write.cpp hdf5/hdf5.cpp
          hdf5/compressed_write.cpp hdf5/skeleton.cpp hdf5/stored_slab.cpp hdf5/variable_file.cpp
          measures/cores.cpp measures/energy.cpp measures/rank_times.cpp
  KERNELS measures/kernel_timers.cpp time_series.cpp)
add_dependencies(miniapp_io_sources miniapp_build_info)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS miniapp miniapp-compare miniapp_framework miniapp_probes)
if(TARGET miniapp_physics)
  install(TARGETS miniapp_physics)
endif()
install(DIRECTORY include/miniapp TYPE INCLUDE)
install(DIRECTORY src/balance src/core src/halo src/io src/solve src/sweep
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/miniapp/detail FILES_MATCHING PATTERN *.hpp
        PATTERN hdf5 EXCLUDE PATTERN netcdf_* EXCLUDE)

# The launchers look for the Python package in ../share, whatever the data folder is called.
install(PROGRAMS tools/miniapp-plot tools/miniapp-study TYPE BIN)
install(DIRECTORY tools/ DESTINATION share/miniapp/python
        PATTERN miniapp-* EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples jobscripts suite DESTINATION share/miniapp USE_SOURCE_PERMISSIONS
        PATTERN out EXCLUDE PATTERN build EXCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/miniapp)
configure_package_config_file(cmake/miniappConfig.cmake.in package/miniappConfig.cmake
  INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(package/miniappConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/CompilerOptions.cmake cmake/Conformance.cmake cmake/Dependencies.cmake
              cmake/Kit.cmake cmake/SupportedKokkos.cmake cmake/Targets.cmake
        DESTINATION ${package_folder})

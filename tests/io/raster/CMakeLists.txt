miniapp_add_tests(raster SOURCES raster_test.cpp RANKS 1)
if(MINIAPP_NETCDF)
  miniapp_add_objects(netcdf_test SOURCES netcdf_test.cpp
                      LIBRARIES miniapp_test_support PkgConfig::netcdf)
  target_link_libraries(raster_tests PRIVATE netcdf_test)
endif()

# The bytes of a netCDF file are parsed by its library, which is not instrumented.
set(parsers geoclaw.cpp no_gdal.cpp no_netcdf.cpp raster.cpp surfer.cpp text_grids.cpp
            units.cpp window.cpp xyz.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/io/raster/)
miniapp_add_fuzzer(raster raster_fuzzer.cpp ${parsers})

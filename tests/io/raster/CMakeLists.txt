miniapp_add_tests(raster SOURCES raster_test.cpp RANKS 1)

# The bytes of a netCDF file are parsed by its library, which is not instrumented.
set(parsers no_netcdf.cpp raster.cpp surfer.cpp text_grids.cpp window.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/io/raster/)
miniapp_add_fuzzer(raster raster_fuzzer.cpp ${parsers})

set(sources geoclaw.cpp raster.cpp raster_file.cpp raster_series.cpp surfer.cpp text_grids.cpp
            units.cpp window.cpp xyz.cpp)

if(MINIAPP_GDAL)
  find_package(GDAL 3.1 QUIET)
endif()
if(GDAL_FOUND)
  # GDAL is loaded at run time, by its versioned name, and so is linked into nothing.
  get_target_property(library GDAL::GDAL LOCATION)
  file(REAL_PATH ${library} library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" library ${library})
  get_target_property(headers GDAL::GDAL INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM headers PREPEND -isystem)
  set_source_files_properties(gdal.cpp PROPERTIES
    COMPILE_DEFINITIONS MINIAPP_GDAL_LIBRARY="${library}" COMPILE_OPTIONS "${headers}")
  string(REGEX MATCH "[0-9]+$" version ${library})
  set_property(GLOBAL PROPERTY MINIAPP_GDAL_PACKAGE libgdal${version})
  list(APPEND sources gdal.cpp)
  message(STATUS "GeoTIFF is read with ${library}")
else()
  list(APPEND sources no_gdal.cpp)
  message(STATUS "GeoTIFF is not read, since GDAL is off or was not found")
endif()

if(MINIAPP_NETCDF)
  miniapp_add_layer(raster
    SOURCES ${sources} netcdf.cpp netcdf_encoding.cpp netcdf_file.cpp LIBRARIES PkgConfig::netcdf)
else()
  miniapp_add_layer(raster SOURCES ${sources} no_netcdf.cpp)
endif()

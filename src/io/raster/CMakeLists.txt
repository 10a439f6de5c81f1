set(sources raster.cpp raster_file.cpp surfer.cpp text_grids.cpp units.cpp window.cpp xyz.cpp)
if(MINIAPP_NETCDF)
  miniapp_add_layer(raster
    SOURCES ${sources} netcdf.cpp netcdf_encoding.cpp netcdf_file.cpp LIBRARIES PkgConfig::netcdf)
else()
  miniapp_add_layer(raster SOURCES ${sources} no_netcdf.cpp)
endif()

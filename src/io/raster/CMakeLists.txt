set(sources raster.cpp surfer.cpp text_grids.cpp window.cpp)
if(MINIAPP_NETCDF)
  miniapp_add_layer(raster
    SOURCES ${sources} netcdf.cpp netcdf_file.cpp LIBRARIES PkgConfig::netcdf)
else()
  miniapp_add_layer(raster SOURCES ${sources} no_netcdf.cpp)
endif()

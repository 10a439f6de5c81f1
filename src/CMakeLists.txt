add_library(miniapp_framework STATIC)
target_link_libraries(miniapp_framework PRIVATE miniapp_kokkos)

add_subdirectory(core)
add_subdirectory(halo)
add_subdirectory(sweep)
add_subdirectory(io)
add_subdirectory(io/raster)
add_subdirectory(app)

foreach(plugin ${MINIAPP_PLUGINS})
  add_subdirectory(physics/${plugin})
endforeach()

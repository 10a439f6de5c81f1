add_library(miniapp_framework STATIC)
add_library(miniapp::framework ALIAS miniapp_framework)
target_link_libraries(miniapp_framework PRIVATE miniapp_kokkos)

add_subdirectory(core)
add_subdirectory(halo)
add_subdirectory(sweep)
add_subdirectory(io)
add_subdirectory(io/raster)
add_subdirectory(balance)
add_subdirectory(app)
add_subdirectory(compare)

include_directories(physics)
foreach(plugin ${MINIAPP_PLUGINS})
  add_subdirectory(physics/${plugin})
endforeach()

# Outside programs link the plug-in bandwidth too.
if(NOT bandwidth IN_LIST MINIAPP_PLUGINS)
  add_subdirectory(physics/bandwidth)
endif()
add_library(miniapp_probes STATIC)
target_link_libraries(miniapp_probes PRIVATE miniapp_bandwidth)
miniapp_link_whole(miniapp::probes miniapp_probes)

# A program that runs cases itself may link the other built-in plug-ins as well.
list(REMOVE_ITEM MINIAPP_PLUGINS bandwidth)
if(MINIAPP_PLUGINS)
  list(TRANSFORM MINIAPP_PLUGINS PREPEND miniapp_ OUTPUT_VARIABLE plugin_targets)
  add_library(miniapp_physics STATIC)
  target_link_libraries(miniapp_physics PRIVATE ${plugin_targets})
  miniapp_link_whole(miniapp::physics miniapp_physics)
endif()

miniapp_add_plugin(heat
  SOURCES case.cpp keys.cpp logbook.cpp region.cpp
  KERNELS heat.cpp model.cpp)

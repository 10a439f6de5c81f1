miniapp_add_layer(sweep
  SOURCES tiles.cpp)

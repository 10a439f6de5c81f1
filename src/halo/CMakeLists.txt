miniapp_add_layer(halo SOURCES routes.cpp transport.cpp KERNELS exchange.cpp)

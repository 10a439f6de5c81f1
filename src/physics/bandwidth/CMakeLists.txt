miniapp_add_plugin(bandwidth SOURCES bandwidth.cpp KERNELS gradients.cpp network.cpp vectors.cpp)

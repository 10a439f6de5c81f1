miniapp_add_plugin(bandwidth
  SOURCES bandwidth.cpp pairs.cpp timing.cpp
  KERNELS arithmetic.cpp gradients.cpp network.cpp vectors.cpp)

miniapp_add_plugin(jacobi
  SOURCES legacy/sample_flags.cpp
  KERNELS jacobi.cpp)

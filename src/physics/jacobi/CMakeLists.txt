miniapp_add_plugin(jacobi
  SOURCES jacobi.cpp legacy/sample_flags.cpp
  KERNELS separable.cpp simulation_2d.cpp simulation_3d_double.cpp simulation_3d_single.cpp)

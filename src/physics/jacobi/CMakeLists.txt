miniapp_add_plugin(jacobi SOURCES sample_flags.cpp KERNELS jacobi.cpp)

miniapp_add_plugin(tealeaf
  SOURCES history.cpp settings.cpp
  KERNELS one_pass_cg.cpp solver.cpp system.cpp tealeaf.cpp)

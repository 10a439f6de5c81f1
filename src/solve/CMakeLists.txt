miniapp_add_layer(solve
  SOURCES multigrid/coarsening.cpp multigrid/dense_inverse.cpp
  KERNELS solver.cpp problem/discretisation.cpp
          cg/flexible_cg.cpp cg/one_pass_2d.cpp cg/one_pass_3d.cpp
          fused/leg.cpp fused/level.cpp fused/multigrid.cpp
          multigrid/direct.cpp multigrid/level.cpp multigrid/multigrid.cpp)

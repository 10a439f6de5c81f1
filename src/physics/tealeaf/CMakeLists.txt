miniapp_add_plugin(tealeaf
  SOURCES audit.cpp history.cpp settings.cpp
          legacy/deck.cpp legacy/deck_form.cpp legacy/deck_keywords.cpp legacy/deck_problems.cpp
          legacy/deck_words.cpp legacy/report.cpp legacy/vtk_files.cpp
          solvers/spectrum.cpp
  KERNELS cell_mask.cpp materials.cpp tealeaf.cpp warnings.cpp
          solvers/block_jacobi.cpp solvers/chebyshev.cpp solvers/jacobi.cpp solvers/polynomial.cpp
          solvers/ppcg.cpp solvers/solver.cpp solvers/system.cpp)

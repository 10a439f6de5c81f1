miniapp_add_plugin(tealeaf
  SOURCES audit.cpp coarsening.cpp deck.cpp deck_form.cpp deck_keywords.cpp deck_problems.cpp
          deck_words.cpp history.cpp report.cpp settings.cpp spectrum.cpp
  KERNELS block_jacobi.cpp chebyshev.cpp flexible_cg.cpp jacobi.cpp leg.cpp level.cpp
          materials.cpp multigrid.cpp one_pass_cg.cpp polynomial.cpp ppcg.cpp solver.cpp stamp.cpp
          system.cpp tealeaf.cpp warnings.cpp)

miniapp_add_tests(tealeaf SOURCES numerics_test.cpp PLUGINS tealeaf RANKS 1)

set(plugin ${PROJECT_SOURCE_DIR}/src/physics/tealeaf)
miniapp_add_fuzzer(deck deck_fuzzer.cpp
  ${plugin}/legacy/deck.cpp ${plugin}/legacy/deck_keywords.cpp ${plugin}/legacy/deck_problems.cpp
  ${plugin}/legacy/deck_words.cpp ${plugin}/settings.cpp)

function(add_conformance_test name)
  miniapp_add_conformance_test(tealeaf.conformance.${name} miniapp
    ${PROJECT_SOURCE_DIR}/examples/tea.yaml
    --set mesh.cells=[137,53] --set time.max_steps=2 --set check.problem=0 ${ARGN})
endfunction()
add_conformance_test(ppcg --set solver.method=ppcg --set solver.inner_steps=9)
add_conformance_test(multigrid --set solver.preconditioner=multigrid --set time.step=1)

function(add_3d_conformance_test name)
  miniapp_add_conformance_test(tealeaf.conformance.3d_${name} miniapp
    ${PROJECT_SOURCE_DIR}/examples/tea3d.yaml
    --set mesh.cells=[37,23,19] --set time.max_steps=2 --set check.problem=0 ${ARGN})
endfunction()
add_3d_conformance_test(ppcg --set solver.method=ppcg --set time.step=0.1)
add_3d_conformance_test(multigrid --set solver.preconditioner=multigrid --set time.step=1)

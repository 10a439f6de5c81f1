set(example ${PROJECT_SOURCE_DIR}/examples/plugin)
miniapp_add_program(test-plugins KERNELS drift.cpp faulty.cpp ${example}/gray_scott.cpp)
set_target_properties(test-plugins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

miniapp_add_conformance_test(gray_scott.conformance test-plugins ${example}/spots.yaml
  --set mesh.cells=[37,29] --set steps=50)
miniapp_add_conformance_test(drift.conformance_3d test-plugins drift.yaml)
miniapp_add_conformance_test(drift.conformance_3d_in_layers test-plugins drift.yaml
  --set layers=true)

# The conformance test must notice each fault that it is there for.
function(expect_caught fault run)
  miniapp_add_conformance_test(conformance.catches_${fault} test-plugins faulty.yaml
    --set fault=${fault})
  set_tests_properties(conformance.catches_${fault} PROPERTIES
    PASS_REGULAR_EXPRESSION "${run}: not the same" FAIL_REGULAR_EXPRESSION "${ARGN}: not the same")
endfunction()
expect_caught(uses_local_index four_ranks none)
expect_caught(hurries_overlap four_ranks no_overlap)
expect_caught(reads_unfilled_ghosts poisoned_ghosts four_ranks)
expect_caught(forgets_state resumed poisoned_ghosts)
expect_caught(forgets_results resumed_results resumed)
expect_caught(gives_nan one_rank four_ranks)
set_tests_properties(conformance.catches_gives_nan PROPERTIES
  PASS_REGULAR_EXPRESSION "u: every value is NaN")

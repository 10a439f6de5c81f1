miniapp_add_conformance_test(jacobi.conformance miniapp ${PROJECT_SOURCE_DIR}/examples/jacobi.yaml
  --set mesh.cells=[137,53] --set solver.max_iterations=75)

miniapp_add_conformance_test(jacobi.conformance miniapp ${PROJECT_SOURCE_DIR}/examples/jacobi.yaml
  --set mesh.cells=[137,53] --set solver.max_iterations=75)
miniapp_add_conformance_test(jacobi3d.conformance miniapp
  ${PROJECT_SOURCE_DIR}/examples/jacobi3d.yaml
  --set mesh.cells=[37,23,19] --set solver.max_iterations=35)

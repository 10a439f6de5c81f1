miniapp_add_conformance_test(heat.conformance miniapp ${PROJECT_SOURCE_DIR}/examples/heat-sink.yaml
  --set mesh.cells=[30,10,72] --set time.steady=false --set time.max_steps=2)

miniapp_add_tests(easywave SOURCES input_test.cpp KERNELS fault_models_test.cpp okada_test.cpp
                  PLUGINS easywave RANKS 1)
miniapp_add_conformance_test(easywave.conformance miniapp ${PROJECT_SOURCE_DIR}/examples/tohoku.yaml
  --set time.minutes=40 --set grid.thin=2 --set pois.search_distance=50
  JOB_RESULTS computed_fraction)
miniapp_add_conformance_test(easywave.nonlinear miniapp ${PROJECT_SOURCE_DIR}/examples/tohoku.yaml
  --set model.equations=nonlinear --set time.minutes=40 --set grid.thin=2
  JOB_RESULTS computed_fraction)

set(parsers source/fault.cpp source/fault_file.cpp legacy/flags.cpp gauges/poi_fields.cpp
            gauges/poi_file.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/physics/easywave/)
miniapp_add_fuzzer(easywave easywave_fuzzer.cpp ${parsers})

set(parsers fault.cpp formats/fault_table.cpp formats/fsp.cpp formats/param.cpp
            formats/subfault.cpp formats/unit_sources.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/physics/easywave/source/)
miniapp_add_fuzzer(fault_models fault_models_fuzzer.cpp ${parsers})

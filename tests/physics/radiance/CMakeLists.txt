miniapp_add_tests(radiance SOURCES misread_test.cpp readers_test.cpp table_test.cpp
                  PLUGINS radiance RANKS 1)

set(readers legacy/control legacy/control_file scene/atmosphere scene/observations scene/weights
            tables/coefficients tables/rows tables/table)
list(TRANSFORM readers REPLACE .+ ${PROJECT_SOURCE_DIR}/src/physics/radiance/\\0.cpp)
miniapp_add_fuzzer(radiance radiance_fuzzer.cpp ${readers})

miniapp_add_conformance_test(radiance.conformance miniapp
  ${PROJECT_SOURCE_DIR}/examples/radiance.yaml
  --set channels.count=2 --set scan.rays=23 --set lanes.package_rays=10)

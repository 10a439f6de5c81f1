# Limb scans of four atmospheres, which --enlarge repeats. All input is SYNTHETIC. The expected means
# are this program's own, and have no meaning for science.
physics: radiance
gases: [CO2, H2O, O3]
channels: {range: [785, 845], count: 32}
tables: {format: synthetic}
atmosphere: {synthetic_profiles: 4}
scan: {limb: [5, 68], rays: 64}
continua: {co2: false, h2o: false}
output: {result: false}
benchmark:
  name: radiance
  expect:
    - {result: mean_radiance, value: 0.00526038080, tolerance: 1.0e-4}
    - {result: mean_transmittance, value: 0.869974335, tolerance: 1.0e-4}

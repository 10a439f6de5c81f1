# 1088 limb rays × 32 channels × 5 gases, on 160 full-size tables. All input is SYNTHETIC, and the
# results are not fit for science.
physics: radiance
gases: [CO2, H2O, O3, F11, CCl4]
channels:
  range: [785, 847]
  count: 32
tables:
  format: synthetic
atmosphere:
  synthetic_profiles: 17
scan:
  limb: [5, 68]
  rays: 64
continua:
  co2: false
  h2o: false

# A limb scan through four atmospheres. The tables and the atmospheres are SYNTHETIC: miniapp makes
# them up from a band model and a few formulas, so the results are not fit for science.
physics: radiance
gases: [CO2, H2O, O3]
channels:
  range: [785, 845]
  count: 4
tables:
  format: synthetic
atmosphere:
  synthetic_profiles: 4
scan:
  limb: [5, 68]
  rays: 64
# Continuum coefficients are not part of miniapp; see docs/radiance.md.
continua:
  co2: false
  h2o: false

# A source in water, above a faster layer whose top dips to the east.
physics: acoustic
velocity:
  file: layers.asc
mesh:
  nodes: [241, 161]
time:
  step: 0.0008
  steps: 500
source:
  at: [600, 500]
  frequency: 15
receivers:
  - at: [700, 500]
  - at: [800, 500]
  - at: [600, 100]

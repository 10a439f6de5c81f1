# A heated block that is cooled on three sides, solved by multigrid. In this time the cooling reaches
# only a few cells, so the answer near their corner does not depend on the block's size. The probe's
# value is the sum of the discrete problem's eigenfunctions; far from the sides, T = q t.
physics: heat
mesh: {cells: [48, 48, 48], x: [0, 48], y: [0, 48], z: [0, 48]}
states:
  - {conductivity: 1, source: 1}
boundaries:
  xmin: {temperature: 0}
  ymin: {temperature: 0}
  zmin: {temperature: 0}
probes:
  - {name: corner, at: [3.5, 3.5, 3.5]}
time: {step: 4, max_steps: 16}
output: {result: false}
benchmark:
  name: heat-3d
  expect:
    - {result: probes.0.temperature, value: 7.41863212, tolerance: 1.0e-6}
    - {result: max_temperature, value: 64, tolerance: 2.0e-4}

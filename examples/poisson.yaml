# Poisson's equation, −∇²T = 1, on the unit cube with T = 0 on all six faces.
# As the mesh is refined, the mean of T tends to 0.020168.
physics: heat
mesh: {cells: [64, 64, 64]}
states:
  - {conductivity: 1, source: 1}
boundaries:
  xmin: {temperature: 0}
  xmax: {temperature: 0}
  ymin: {temperature: 0}
  ymax: {temperature: 0}
  zmin: {temperature: 0}
  zmax: {temperature: 0}
time: {steady: true}
solver: {tolerance: 1.0e-10}

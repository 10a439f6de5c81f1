# CG on mirror images of TeaLeaf3D's benchmark, on a mesh between those of its first two sizes. The
# expected temperature is this program's own.
physics: tealeaf
mesh: {cells: [40, 40, 40], x: [0, 10], y: [0, 10], z: [0, 10]}
states:
  - {density: 100, energy: 0.0001}
  - {density: 0.1, energy: 25, geometry: cuboid, xmin: 1, xmax: 2, ymin: 1, ymax: 2, zmin: 0, zmax: 1}
  - {density: 0.1, energy: 0.1, geometry: cuboid, xmin: 1, xmax: 2, ymin: 1, ymax: 2, zmin: 1, zmax: 6}
  - {density: 0.1, energy: 0.1, geometry: cuboid, xmin: 2, xmax: 6, ymin: 1, ymax: 2, zmin: 5, zmax: 6}
  - {density: 0.1, energy: 0.1, geometry: cuboid, xmin: 5, xmax: 6, ymin: 1, ymax: 8, zmin: 5, zmax: 6}
  - {density: 0.1, energy: 0.1, geometry: cuboid, xmin: 5, xmax: 9, ymin: 7, ymax: 8, zmin: 5, zmax: 6}
  - {density: 0.1, energy: 0.1, geometry: cuboid, xmin: 8, xmax: 9, ymin: 7, ymax: 8, zmin: 5, zmax: 10}
time: {step: 0.004, max_steps: 10}
solver: {method: cg, tolerance: 1.0e-15}
check: {temperature: 1100.369608}
output: {result: false}
benchmark: {name: tealeaf-3d}

# TeaLeaf's benchmark 6, with its published temperature.
physics: tealeaf
mesh: {cells: [8000, 8000], x: [0, 10], y: [0, 10]}
states:
  - {density: 100, energy: 0.0001}
  - {density: 0.1, energy: 25, geometry: rectangle, xmin: 0, xmax: 1, ymin: 1, ymax: 2}
  - {density: 0.1, energy: 0.1, geometry: rectangle, xmin: 1, xmax: 6, ymin: 1, ymax: 2}
  - {density: 0.1, energy: 0.1, geometry: rectangle, xmin: 5, xmax: 6, ymin: 1, ymax: 8}
  - {density: 0.1, energy: 0.1, geometry: rectangle, xmin: 5, xmax: 10, ymin: 7, ymax: 8}
time: {step: 0.004, max_steps: 10}
solver: {method: cg, tolerance: 1.0e-15}
check: {problem: 6}
output: {result: false}
benchmark: {name: tealeaf-bm6}

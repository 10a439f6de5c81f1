physics: jacobi
mesh:
  cells: [160, 64]
solver:
  max_iterations: 450
parallel:
  reproducible: true
output:
  quiet: true

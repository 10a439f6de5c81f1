physics: jacobi
mesh:
  cells: [96, 96]
solver:
  max_iterations: 300
parallel:
  reproducible: true
output:
  quiet: true

# Laplace's equation in a cube, with the seven-point stencil. The benchmark has 512³ cells.
physics: jacobi
mesh:
  cells: [128, 128, 128]
precision: double
solver:
  max_iterations: 1000

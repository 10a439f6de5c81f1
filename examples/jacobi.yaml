# NVIDIA's Jacobi sample on a small mesh. `miniapp jacobi` runs it at the sample's own size.
physics: jacobi
mesh:
  cells: [1024, 1024]
solver:
  max_iterations: 1000

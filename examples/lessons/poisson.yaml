physics: poisson
mesh:
  cells: [64, 64, 64]

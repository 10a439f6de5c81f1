# The seven-point stencil in single precision, on an eigenmode whose decay is known at any size.
physics: jacobi
problem: eigenmode
mesh: {cells: [64, 64, 64]}
solver: {max_iterations: 1000, tolerance: 0}
output: {result: false}
benchmark: {name: jacobi-3d}

# The five-point stencil in single precision, on an eigenmode whose decay is known at any size.
physics: jacobi
problem: eigenmode
mesh: {cells: [512, 512]}
solver: {max_iterations: 2000, tolerance: 0}
output: {result: false}
benchmark: {name: jacobi-2d}

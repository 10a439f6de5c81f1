# A 3-D field that moves along the diagonal.
physics: drift
mesh: {cells: [13, 11, 9]}
steps: 6

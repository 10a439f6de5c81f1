# A seed of V in the middle grows into spots that divide.
physics: gray_scott
mesh:
  cells: [256, 192]
steps: 10000

# For lesson 2, add --set physics=diffusion_sweep.
physics: diffusion
mesh:
  cells: [64, 48]
time:
  step: 5e-5
  steps: 200

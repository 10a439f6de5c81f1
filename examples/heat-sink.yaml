# A chip of 40 W under an aluminium heat sink with a copper core, in SI units.
# To watch it warm up instead: --set time.steady=false --set output.every=10
physics: heat
mesh: {cells: [120, 80, 72], x: [0, 0.06], y: [0, 0.04], z: [0, 0.036]}
ambient: 300
states:
  # A fan replaces the air 40 times a second, which is a cooling of 40 ρc. Its eddies conduct too.
  - {conductivity: 0.15, density: 1.2, specific_heat: 1000, cooling: 48000, temperature: 300}
  # The circuit board, the chip, and the paste on top of it.
  - {z: [0, 0.002], conductivity: 0.3, density: 1850, specific_heat: 1100, cooling: 0}
  - {x: [0.016, 0.028], y: [0.014, 0.026], z: [0.002, 0.0035], source: 1.85185e+8,
     conductivity: 130, density: 2330, specific_heat: 700, cooling: 0}
  - {x: [0.016, 0.028], y: [0.014, 0.026], z: [0.0035, 0.004],
     conductivity: 12, density: 2500, specific_heat: 800, cooling: 0}
  # The base, and nine fins.
  - {x: [0.005, 0.055], y: [0.002, 0.038], z: [0.004, 0.008], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.005, 0.007], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.011, 0.013], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.017, 0.019], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.023, 0.025], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.029, 0.031], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.035, 0.037], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.041, 0.043], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.047, 0.049], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  - {x: [0.053, 0.055], y: [0.002, 0.038], z: [0.008, 0.034], conductivity: 200, density: 2700, specific_heat: 900, cooling: 0}
  # The copper core.
  - {axis: z, centre: [0.022, 0.02], radius: 0.011, z: [0.004, 0.008], conductivity: 390, density: 8960, specific_heat: 385}
boundaries:
  zmin: {transfer: 10}
probes:
  - {name: chip, at: [0.022, 0.02, 0.0025]}
  - {name: nearest tip, at: [0.024, 0.02, 0.0335]}
  - {name: farthest tip, at: [0.054, 0.02, 0.0335]}
time: {steady: true, step: 2, end: 240}

# An earthquake floods a town at the head of a bay, through three nested grids.
# The coast is made up: bay/make_relief.py wrote its files.
physics: easywave
grid:
  file: bay/ocean.grd
nests:
  - name: coast
    file: bay/coast.grd
    ratio: 6
  - name: bay
    parent: coast
    longitudes: [170.38, 170.62]
    latitudes: [31.16, 31.34]
    ratio: 4
  - name: town
    parent: bay
    file: bay/town.grd
    ratio: 4
model:
  equations: nonlinear
source:
  cutoff_fraction: 0.012
  faults:
    - {location: [171.5, 31.25, 18], strike: 180, dip: 15, rake: 90, size: [180, 70], slip: 9}
time:
  minutes: 90
pois:
  file: bay/gauges.poi
  interval: 15
results:
  maps: [speed_max]

# A tsunami in a flat basin, by the linear equations. --enlarge refines the grid, so the checks are
# of what converges: crests and arrivals at three gauges. Every node is computed in every step.
physics: easywave
grid: {file: basin/relief.asc, nodes: [256, 256]}
source: {file: basin/uplift.asc, sampling: node, cutoff_fraction: 0}
model: {equations: linear}
time: {minutes: 20, step: 5}
ssh: {zero: 0, arrival: 0.05}
sweep: {skip_still: false}
pois: {file: basin/gauges.poi, interval: 5}
output: {result: false}
benchmark:
  name: tsunami-linear
  expect:
    - {result: pois.0.ssh_max, value: 0.1742, tolerance: 0.015}
    - {result: pois.1.ssh_max, value: 0.1742, tolerance: 0.015}
    - {result: pois.2.ssh_max, value: 0.1705, tolerance: 0.015}
    - {result: pois.0.arrival_time, value: 440, tolerance: 0.025}
    - {result: pois.2.arrival_time, value: 465, tolerance: 0.025}

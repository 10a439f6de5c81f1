# 24 earthquakes along the Japan and Kuril trenches. The faults and their rates are made up, so the
# result shows the method and is no hazard assessment.
physics: easywave
grid:
  file: tohoku/etopo5_10min.grd
time:
  minutes: 180
pois:
  file: tohoku/dart.poi
  search_distance: 25
scenarios:
  table: tohoku/trench.csv
  return_periods: [100, 1000]

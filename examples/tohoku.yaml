# The Tohoku tsunami of 11 March 2011, in the north-west Pacific. Not for hazard assessment.
# Its grid is coarse, so its late waves are artefacts: see docs/easywave-resolution.md.
# The relief is every second node of NOAA's ETOPO5 (1988), which is in the public domain.
physics: easywave
grid:
  file: tohoku/etopo5_10min.grd
source:
  file: tohoku/ucsb.flt
time:
  minutes: 240
pois:
  file: tohoku/dart.poi
  search_distance: 25

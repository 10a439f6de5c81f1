# The Maule tsunami of 27 February 2010, in the south-east Pacific. Not for hazard assessment.
physics: easywave
grid:
  file: /usr/share/ferret-vis/data/etopo5.cdf   # NOAA's ETOPO5, from Debian's ferret-datasets
  longitudes: [-120, -65]
  latitudes: [-60, 0]
source:
  file: maule/lorito.csv                        # or s2010MAULEC02LORI.fsp, as SRCMOD publishes it
time:
  minutes: 300
pois:
  file: maule/dart.poi
  search_distance: 25

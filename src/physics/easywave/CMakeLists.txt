miniapp_add_plugin(easywave
  SOURCES easywave.cpp keys.cpp plan.cpp variables.cpp
          gauges/poi_fields.cpp gauges/poi_file.cpp gauges/pois.cpp gauges/records.cpp
          legacy/flags.cpp legacy/hump.cpp legacy/original_files.cpp
          ocean/coefficients.cpp ocean/guard.cpp ocean/time_step.cpp
          relief/bathymetry.cpp relief/relief.cpp
          source/fault.cpp source/fault_file.cpp source/rupture.cpp source/source.cpp
          source/source_lattice.cpp
  KERNELS ocean/activity.cpp ocean/ocean.cpp
          source/uplift.cpp)

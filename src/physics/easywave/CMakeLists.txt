miniapp_add_plugin(easywave
  SOURCES bathymetry.cpp coefficients.cpp easywave.cpp fault.cpp fault_file.cpp flags.cpp guard.cpp
          hump.cpp keys.cpp original_files.cpp plan.cpp poi_fields.cpp poi_file.cpp pois.cpp
          records.cpp relief.cpp rupture.cpp source.cpp source_lattice.cpp time_step.cpp
          variables.cpp
  KERNELS activity.cpp ocean.cpp uplift.cpp)

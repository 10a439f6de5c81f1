miniapp_add_plugin(easywave
  SOURCES bathymetry.cpp coefficients.cpp easywave.cpp fault.cpp fault_file.cpp flags.cpp keys.cpp
          original_files.cpp poi_fields.cpp poi_file.cpp pois.cpp records.cpp relief.cpp source.cpp variables.cpp
  KERNELS activity.cpp ocean.cpp uplift.cpp)

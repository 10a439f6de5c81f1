miniapp_add_plugin(radiance
  SOURCES keys.cpp plan.cpp radiance.cpp report.cpp variables.cpp
          lanes/jobs.cpp lanes/lane_plan.cpp lanes/package.cpp lanes/share.cpp
          legacy/coefficient_arrays.cpp legacy/control.cpp legacy/control_file.cpp legacy/forms.cpp
          legacy/input_files.cpp legacy/result_files.cpp
          scene/atmosphere.cpp scene/field_of_view.cpp scene/jacobian.cpp scene/observations.cpp
          scene/rays.cpp scene/scene.cpp scene/synthetic.cpp scene/weights.cpp
          tables/coefficients.cpp tables/continua.cpp tables/optics.cpp tables/rows.cpp
          tables/table.cpp tables/table_files.cpp
  KERNELS kernels/forward_model.cpp
          lanes/host_threads.cpp lanes/lanes.cpp
          scene/geometry.cpp)

miniapp_add_plugin(radiance
  SOURCES atmosphere.cpp coefficients.cpp continua.cpp control.cpp control_file.cpp
          field_of_view.cpp forms.cpp input_files.cpp jacobian.cpp jobs.cpp keys.cpp lane_plan.cpp
          observations.cpp optics.cpp package.cpp plan.cpp radiance.cpp rays.cpp report.cpp
          result_files.cpp rows.cpp scene.cpp share.cpp synthetic.cpp table.cpp table_files.cpp
          text_file.cpp variables.cpp weights.cpp
  KERNELS geometry.cpp host_threads.cpp lanes.cpp kernels/forward_model.cpp)

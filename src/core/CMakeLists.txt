miniapp_add_layer(core
  SOURCES binding.cpp check_case.cpp communicator.cpp files_read.cpp flags.cpp host_memory.cpp
          launcher.cpp log.cpp parameters.cpp partition.cpp plugin.cpp runtime.cpp schema.cpp
          setting.cpp text.cpp timers.cpp yaml.cpp
  KERNELS device.cpp poison.cpp)

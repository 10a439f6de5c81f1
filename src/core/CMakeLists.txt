miniapp_add_layer(core
  SOURCES case/check_case.cpp case/files_read.cpp case/flags.cpp case/parameters.cpp
          case/schema.cpp case/setting.cpp case/text.cpp case/uniform_grid.cpp case/yaml.cpp
          mesh/field_layout.cpp mesh/partition.cpp
          plugin/check_axes.cpp plugin/plugin.cpp
          runtime/binding.cpp runtime/communicator.cpp runtime/host_memory.cpp runtime/launcher.cpp
          runtime/log.cpp runtime/run_context.cpp runtime/runtime.cpp runtime/timers.cpp
  KERNELS mesh/poison.cpp
          runtime/device.cpp runtime/launch_graph.cpp)

#pragma once

#include <string>

#include "miniapp/detail/core/runtime/binding.hpp"

namespace miniapp {

/// This process among those that mpirun, srun or the like started. It is known without MPI.
struct LaunchedTask {
  int rank = 0;
  int tasks = 1;
  std::string source;  ///< The environment variable that gave the number of tasks.
};

/// The only task, if no launcher that we know started this process.
LaunchedTask launched_task(const Environment& environment);

/// Throws if the launcher started several tasks and MPI left this one alone in its world.
void refuse_singleton(const LaunchedTask& task, int world_size);

}  // namespace miniapp

#include "miniapp/detail/core/runtime/launcher.hpp"

#include <array>
#include <fstream>

#include "miniapp/detail/core/runtime/error.hpp"

namespace miniapp {
namespace {

/// The shell of `srun --pty` has its step's variables, but starts one copy of a program. The
/// tasks of a further srun inherit SLURM_PTY_PORT from it, and have no terminal.
bool is_in_interactive_step(const Environment& environment) {
  return environment("SLURM_PTY_PORT") != nullptr && std::ifstream("/dev/tty").is_open();
}

}  // namespace

LaunchedTask launched_task(const Environment& environment) {
  struct Variables {
    const char* rank;
    const char* tasks;
  };
  // Schedulers come last, since the ranks of an mpirun inside a job inherit their variables.
  // SLURM_NTASKS would not do: a batch script has it too.
  constexpr std::array launchers{Variables{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                 Variables{"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                 Variables{"PMI_RANK", "PMI_SIZE"},
                                 Variables{"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                 Variables{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  for (const auto& [rank, tasks] : launchers) {
    const std::optional<int> count = count_in(environment, tasks);
    if (!count || *count == 0) continue;
    if (std::string_view(tasks).starts_with("SLURM") && is_in_interactive_step(environment)) break;
    return {count_in(environment, rank).value_or(0), *count, tasks};
  }
  // These launchers tell a task its rank alone.
  for (const char* variable : {"PALS_RANKID", "PMIX_RANK"}) {
    if (const auto rank = count_in(environment, variable)) return {.rank = *rank};
  }
  return {};
}

void refuse_singleton(const LaunchedTask& task, int world_size) {
  if (task.tasks == 1 || world_size > 1) return;
  throw InputError(
      {}, fmt::format("the launcher started {0} tasks ({1}), but MPI's world has 1 rank, so each "
                      "task would run the whole case. Give srun a plug-in that this MPI speaks, "
                      "such as --mpi=pmix (see srun --mpi=list), or use the mpirun of the MPI that "
                      "miniapp --version names. If separate runs are meant, start each with "
                      "env -u {1}",
                      task.tasks, task.source));
}

}  // namespace miniapp

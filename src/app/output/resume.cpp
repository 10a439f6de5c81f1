#include "miniapp/detail/app/output/resume.hpp"

#include <algorithm>
#include <cstdlib>

#include "miniapp/detail/app/output/fingerprint.hpp"
#include "miniapp/detail/app/output/run_folder.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/provenance.hpp"

namespace miniapp::app {
namespace {

std::unique_ptr<io::Checkpoint> open_if_whole(const Communicator& comm, const std::string& path) {
  try {
    return io::open_checkpoint(comm, path);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::bad_input) throw;
    log::warn(fmt::format("{} is damaged, and is passed over: {}", path, error.what()));
    return nullptr;
  }
}

/// SLURM runs a requeued job's script again as it stands, so its options were meant for the first
/// attempt. They still apply to a run that has finished, and to one that another job left.
bool was_cut_short_by_requeue(const RunFolder& folder) {
  const char* restarts = std::getenv("SLURM_RESTART_COUNT");
  if (restarts == nullptr || parse_integer(restarts).value_or(0) <= 0) return false;
  const io::EarlierRun earlier = folder.earlier_run().value_or(io::EarlierRun{});
  return !earlier.is_finished() && (!earlier.job_id || earlier.job_id == io::job_id());
}

}  // namespace

std::unique_ptr<io::Checkpoint> find_starting_point(const Case& loaded, const Communicator& comm) {
  const RunFolder folder(loaded.output_folder);
  const Origin origin{folder.path().string()};
  std::vector<Index> steps;
  bool resumes = loaded.start == Start::resume;
  comm.on_root([&] {
    steps = folder.checkpoint_steps();
    if (steps.empty()) return;
    resumes = resumes || was_cut_short_by_requeue(folder);
    if (resumes || loaded.start == Start::overwrite || folder.holds_finished_run()) return;
    throw InputError(origin, fmt::format("the folder holds an unfinished run, saved at step {}; "
                                         "add --resume to go on, or --overwrite to start again",
                                         steps.back()));
  });
  comm.broadcast_value(resumes);
  if (!resumes) return nullptr;

  comm.broadcast(steps);
  std::reverse(steps.begin(), steps.end());
  for (const Index step : steps) {
    const std::string path = folder / RunFolder::checkpoint(step);
    auto checkpoint = open_if_whole(comm, path);
    if (!checkpoint) continue;
    refuse_changed_case(loaded, checkpoint->fingerprint(), path, comm);
    log::info(fmt::format("resuming from {}", path));
    return checkpoint;
  }
  throw InputError(origin, steps.empty()
                               ? "no checkpoint to resume; leave out --resume to start the run"
                               : "every checkpoint is damaged; --overwrite starts the run again");
}

}  // namespace miniapp::app

#include "radiance/lanes/lanes.hpp"

#include <miniapp/device.hpp>
#include <miniapp/plugin.hpp>

#include "radiance/kernels/device_model.hpp"
#include "radiance/lanes/lane.hpp"
#include "radiance/plan.hpp"

namespace miniapp::radiance {
namespace {

/// Returns the least memory that any rank has for its lanes. On a CPU, the results must still fit
/// into the same memory.
double free_memory_of_rank(double result_bytes, const Decomposition& ranks) {
  const Communicator& comm = ranks.comm;
  comm.barrier();
  const double share = device::free_memory() / ranks.options.ranks_on_device;
  if (device::is_gpu()) return comm.min(share);
  return comm.min(std::max(std::min(share, available_process_memory()) - result_bytes, 0.));
}

}  // namespace

struct Lanes::State {
  DeviceModel resident;
  LanePlan plan{};
  std::vector<Lane> lanes{};
  std::size_t turn = 0;

  Lane& next_lane() { return lanes[turn++ % lanes.size()]; }
};

Lanes::Lanes(const Parameters& parameters, const Scene& scene, const Jobs& jobs, Optics optics,
             const Decomposition& ranks) {
  const Timed timed("lanes");
  const bool uses_curtis_godson = parameters.text("method") == "curtis_godson";
  state_ = std::make_unique<State>(State{{std::move(optics), scene, uses_curtis_godson}});
  const Model& model = state_->resident.model();
  const double result_bytes = result_bytes_per_job(parameters, scene, jobs) *
                              static_cast<double>(jobs.size()) / ranks.comm.size();
  state_->plan = plan_lanes(parameters, scene, jobs, model.table_count, model.grid_count,
                            free_memory_of_rank(result_bytes, ranks));
  for (const ExecutionSpace& stream : make_instances(plan().count)) {
    state_->lanes.emplace_back(model, plan().shape, stream);
  }
}

Lanes::~Lanes() = default;

const LanePlan& Lanes::plan() const { return state_->plan; }
int Lanes::tables() const { return state_->resident.model().table_count; }

void Lanes::start(Package package, JobResults& job_results) {
  Lane& lane = state_->next_lane();
  lane.finish(job_results);
  lane.start(std::move(package));
}

void Lanes::finish(JobResults& job_results) {
  for (int k = 0; k < plan().count; ++k) state_->next_lane().finish(job_results);
}

}  // namespace miniapp::radiance

#include "miniapp/detail/app/output/output.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/core/plugin/check_axes.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/checkpoint.hpp"
#include "miniapp/detail/io/provenance.hpp"

namespace miniapp::app {
namespace {

bool is_due(Index step, Index every) { return every > 0 && step % every == 0; }

Index steps_to_multiple(Index step, Index every) {
  return every > 0 ? every - step % every : std::numeric_limits<Index>::max();
}

std::vector<io::Frame> frames_before(Index end, const RunFolder& folder) {
  std::vector<io::Frame> frames;
  for (const Index step : folder.snapshot_steps()) {
    if (step >= end) break;
    const std::string name = RunFolder::snapshot(step);
    try {
      frames.push_back({name, io::read_time(folder / name)});
    } catch (const RunError& error) {
      log::warn(fmt::format("{} is left out of the series: {}", name, error.what()));
    }
  }
  return frames;
}

}  // namespace

std::vector<Variable> variables_for(Simulation& simulation, Variable::Use use) {
  std::vector<Variable> variables = simulation.variables();
  std::erase_if(variables, [&](const Variable& variable) { return (variable.uses & use) == 0; });
  return variables;
}

Output::Output(const Case& loaded, Communicator comm, const io::Summary& summary, Inputs& inputs)
    : case_(loaded),
      comm_(std::move(comm)),
      summary_(summary),
      inputs_(inputs),
      folder_(loaded.output_folder),
      formats_(loaded.parameters),
      snapshot_every_(loaded.writes_fields ? loaded.parameters.integer("output.every") : 0),
      snapshot_interval_(loaded.writes_fields ? loaded.parameters.real("output.interval") : 0),
      checkpoint_every_(loaded.parameters.integer("checkpoint.every")) {
  comm_.on_root([&] {
    const bool will_write = loaded.writes_fields || checkpoint_every_ > 0;
    // Without a checkpoint --resume is refused, and must leave no new folder behind.
    const bool will_read = !folder_.checkpoint_steps().empty() &&
                           (loaded.start != Start::fresh || !folder_.holds_finished_run());
    if (will_read || (will_write && loaded.start != Start::resume)) claim_folder();
  });
}

void Output::claim_folder() {
  if (claim_) return;
  folder_.create();
  claim_.emplace(io::Claim::on_folder(folder_.path()));
  folder_.refuse_foreign_files(case_.start == Start::resume);
}

void Output::require_claim() const {
  comm_.on_root([&] { claim_->require_held(); });
}

void Output::begin(Simulation& simulation) {
  const Timed timed("io");
  if (case_.parameters.has("output.crs")) formats_.require_projected(simulation.variables());
  bool replaces_checkpoints =
      case_.start == Start::overwrite && comm_.is_root() && !folder_.checkpoint_steps().empty();
  comm_.broadcast_value(replaces_checkpoints);
  if (case_.writes_fields || summary_.resumed_from || replaces_checkpoints) take_folder();
  last_checkpoint_ = summary_.steps;
  snapshot_times_ = {snapshot_interval_, summary_.steps, simulation.time()};
  const bool is_snapshot_due =
      is_due(summary_.steps, snapshot_every_) || (snapshot_interval_ > 0 && summary_.steps == 0);
  if (summary_.resumed_from) {
    const std::vector<Variable> variables = variables_for(simulation, Variable::snapshot);
    const Index end = summary_.steps + (is_snapshot_due ? 0 : 1);
    comm_.on_root([&] { series_->add(variables, frames_before(end, folder_)); });
  }
  if (is_snapshot_due) write_snapshot(simulation);
}

void Output::take_folder() {
  comm_.on_root([&] {
    claim_folder();
    claim_->require_held();
    if (summary_.resumed_from) {
      folder_.rewind_to(*summary_.resumed_from);
    } else if (case_.start == Start::overwrite) {
      folder_.remove_earlier_run();
    } else {
      folder_.set_aside_earlier_run();
    }
    // The folder is listed once, since it may come to hold thousands of snapshots.
    for (const Index step : folder_.checkpoint_steps()) checkpoints_.push_back(step);
    series_.emplace(folder_ / RunFolder::snapshot_index);
  });
  owns_folder_ = true;
  comm_.on_root([&] { write_summary(); });
}

Index Output::steps_to_next_file() const {
  return std::min({steps_to_multiple(summary_.steps, snapshot_every_), snapshot_times_.safe_steps(),
                   steps_to_multiple(summary_.steps, checkpoint_every_)});
}

void Output::write_what_is_due(Simulation& simulation) {
  // The snapshot comes first, so that no checkpoint is ahead of the series.
  if (snapshot_times_.reach(summary_.steps, simulation.time()) ||
      is_due(summary_.steps, snapshot_every_)) {
    const Timed timed("io");
    write_snapshot(simulation);
  }
  if (is_due(summary_.steps, checkpoint_every_)) write_checkpoint(simulation);
}

void Output::write_snapshot(Simulation& simulation) {
  const Timed timed("snapshot");
  const std::vector<Variable> variables = variables_for(simulation, Variable::snapshot);
  if (variables.empty()) return;
  const io::Frame frame{RunFolder::snapshot(summary_.steps), simulation.time()};
  require_claim();
  formats_.write_snapshot(comm_, folder_, variables, header(simulation));
  comm_.on_root([&] { series_->add(variables, {frame}); });
}

void Output::write_checkpoint(Simulation& simulation) {
  if (summary_.steps == last_checkpoint_) return;
  const Timed in_io("io");
  const Timed timed("checkpoint");
  if (!owns_folder_) take_folder();
  if (fingerprint_.empty()) fingerprint_ = inputs_.fingerprint();
  const Stopwatch watch;
  require_claim();
  io::write_checkpoint(comm_, folder_ / RunFolder::checkpoint(summary_.steps),
                       variables_for(simulation, Variable::checkpoint), header(simulation),
                       fingerprint_);
  comm_.on_root([&] {
    checkpoints_.push_back(summary_.steps);
    while (std::ssize(checkpoints_) > case_.parameters.integer("checkpoint.keep")) {
      folder_.remove_checkpoint(checkpoints_.front());
      checkpoints_.pop_front();
    }
  });
  last_checkpoint_ = summary_.steps;
  checkpoint_seconds_ = std::max(checkpoint_seconds_.value_or(0), watch.seconds());
}

void Output::write_result(Simulation& simulation) {
  if (!case_.writes_fields || !case_.parameters.flag("output.result")) return;
  const std::vector<Variable> variables = variables_for(simulation, Variable::result);
  if (variables.empty()) return;
  const Timed timed("result");
  // Results may include variables that did not exist at the set-up.
  check_axes(variables, case_.plan.cells, comm_);
  require_claim();
  formats_.write_result(comm_, folder_, variables, header(simulation));
  if (snapshot_every_ > 0 || snapshot_interval_ > 0) return;
  const io::Frame frame{std::string(RunFolder::result), simulation.time()};
  comm_.on_root([&] { io::XdmfSeries(folder_ / RunFolder::result_index).add(variables, {frame}); });
}

void Output::write_summary() const {
  if (!claim_) return;
  // A run that fails in its set-up says so, unless that would replace an earlier run's summary.
  if (owns_folder_ || (case_.writes_fields && !folder_.holds(RunFolder::summary))) {
    claim_->require_held();
    io::write_summary(folder_ / RunFolder::summary, summary_);
  }
}

io::FileHeader Output::header(const Simulation& simulation) const {
  return file_header(case_, summary_.steps, simulation.time());
}

io::FileHeader file_header(const Case& loaded, Index step, double time) {
  Attributes texts = io::versions();
  texts["physics"] = loaded.plugin.name;
  texts["case"] = to_yaml(loaded.parameters.tree());
  return {texts, step, time};
}

}  // namespace miniapp::app

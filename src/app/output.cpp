#include "app/output.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "app/fingerprint.hpp"
#include "core/log.hpp"
#include "core/yaml.hpp"
#include "io/atomic_file.hpp"
#include "io/checkpoint.hpp"
#include "io/provenance.hpp"

namespace miniapp::app {
namespace {

bool is_due(Index step, Index every) { return every > 0 && step % every == 0; }

Index steps_to_multiple(Index step, Index every) {
  return every > 0 ? every - step % every : std::numeric_limits<Index>::max();
}

std::vector<io::Frame> frames_in(const RunFolder& folder) {
  std::vector<io::Frame> frames;
  for (const Index step : folder.snapshot_steps()) {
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

Output::Output(const Case& loaded, Communicator comm, const io::Summary& summary)
    : case_(loaded),
      comm_(std::move(comm)),
      summary_(summary),
      folder_(loaded.output_folder),
      snapshot_every_(loaded.writes_fields ? loaded.parameters.integer("output.every") : 0),
      checkpoint_every_(loaded.parameters.integer("checkpoint.every")) {
  if (loaded.writes_fields || checkpoint_every_ > 0) comm_.on_root([&] { folder_.create(); });
}

void Output::begin(Simulation& simulation) {
  const Timed timed("io");
  bool replaces_checkpoints =
      case_.start != Start::fresh && comm_.is_root() && !folder_.checkpoint_steps().empty();
  comm_.broadcast_value(replaces_checkpoints);
  if (case_.writes_fields || replaces_checkpoints) take_folder();
  last_checkpoint_ = summary_.steps;
  if (is_due(summary_.steps, snapshot_every_)) {
    write_snapshot(simulation);
  } else if (summary_.resumed_from) {
    write_index(RunFolder::snapshot_index, variables_for(simulation, Variable::snapshot), frames_);
  }
}

void Output::take_folder() {
  comm_.on_root([&] {
    folder_.create();
    if (summary_.resumed_from) {
      folder_.rewind_to(*summary_.resumed_from);
      frames_ = frames_in(folder_);
    } else if (case_.start == Start::overwrite) {
      folder_.remove_earlier_run();
    } else {
      folder_.set_aside_earlier_run();
    }
  });
  owns_folder_ = true;
  comm_.on_root([&] { write_summary(); });
}

Index Output::steps_to_next_file() const {
  return std::min(steps_to_multiple(summary_.steps, snapshot_every_),
                  steps_to_multiple(summary_.steps, checkpoint_every_));
}

void Output::write_what_is_due(Simulation& simulation) {
  // The snapshot comes first, so that no checkpoint is ahead of the series.
  if (is_due(summary_.steps, snapshot_every_)) {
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
  io::write_variables(comm_, folder_ / frame.file_name, variables, header(simulation));
  if (frames_.empty() || frames_.back().file_name != frame.file_name) frames_.push_back(frame);
  write_index(RunFolder::snapshot_index, variables, frames_);
}

void Output::write_checkpoint(Simulation& simulation) {
  if (summary_.steps == last_checkpoint_) return;
  const Timed in_io("io");
  const Timed timed("checkpoint");
  if (!owns_folder_) take_folder();
  if (fingerprint_.empty()) fingerprint_ = fingerprint_of(case_, comm_);
  const Stopwatch watch;
  io::write_checkpoint(comm_, folder_ / RunFolder::checkpoint(summary_.steps),
                       variables_for(simulation, Variable::checkpoint), header(simulation),
                       fingerprint_);
  comm_.on_root(
      [&] { folder_.keep_newest_checkpoints(case_.parameters.integer("checkpoint.keep")); });
  last_checkpoint_ = summary_.steps;
  checkpoint_seconds_ = std::max(checkpoint_seconds_.value_or(0), watch.seconds());
}

void Output::write_result(Simulation& simulation) {
  if (!case_.writes_fields) return;
  const std::vector<Variable> variables = variables_for(simulation, Variable::result);
  if (variables.empty()) return;
  const Timed timed("result");
  io::write_variables(comm_, folder_ / RunFolder::result, variables, header(simulation));
  if (snapshot_every_ > 0) return;
  write_index(RunFolder::result_index, variables,
              {{std::string(RunFolder::result), simulation.time()}});
}

void Output::write_summary() const {
  if (!comm_.is_root()) return;
  // A run that fails in its set-up says so, unless that would replace an earlier run's summary.
  if (owns_folder_ || (case_.writes_fields && !folder_.holds(RunFolder::summary))) {
    io::write_summary(folder_ / RunFolder::summary, summary_);
  }
}

void Output::write_index(std::string_view name, const std::vector<Variable>& variables,
                         const std::vector<io::Frame>& frames) const {
  comm_.on_root([&] {
    const std::string series = io::xdmf_series(variables, frames);
    if (!frames.empty() && !series.empty()) io::write_text(folder_ / name, series);
  });
}

io::FileHeader Output::header(const Simulation& simulation) const {
  Attributes texts = io::versions();
  texts["physics"] = case_.plugin.name;
  texts["case"] = to_yaml(case_.parameters.tree());
  return {texts, summary_.steps, simulation.time()};
}

}  // namespace miniapp::app

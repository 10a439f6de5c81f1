#include "app/output.hpp"

#include <limits>
#include <utility>

#include "core/yaml.hpp"
#include "io/atomic_file.hpp"
#include "io/provenance.hpp"
#include "io/variable_file.hpp"

namespace miniapp::app {

Output::Output(const Case& loaded, Communicator comm)
    : comm_(std::move(comm)),
      folder_(loaded.output_folder),
      snapshot_every_(folder_ ? loaded.parameters.integer("output.every") : 0),
      attributes_(io::versions()) {
  attributes_["physics"] = loaded.plugin.name;
  attributes_["case"] = to_yaml(loaded.parameters.tree());
  comm_.on_root([&] {
    std::error_code error;
    if (folder_) std::filesystem::create_directories(*folder_, error);
    if (error) {
      throw RunError(
          fmt::format("cannot make the folder {}: {}", folder_->string(), error.message()));
    }
  });
}

Index Output::steps_to_snapshot(Index step) const {
  return snapshot_every_ > 0 ? snapshot_every_ - step % snapshot_every_
                             : std::numeric_limits<Index>::max();
}

void Output::snapshot_if_due(Simulation& simulation, Index step) {
  if (snapshot_every_ == 0 || step % snapshot_every_ != 0) return;
  const Timed timed("io");
  frames_.push_back({fmt::format("snapshot_{}.h5", step), simulation.time()});
  const auto written = write(frames_.back().file_name, simulation, Variable::snapshot, step);
  comm_.on_root([&] {
    const std::string series = io::xdmf_series(written, frames_);
    if (!series.empty()) io::write_text(*folder_ / "snapshots.xdmf", series);
  });
}

void Output::write_result(Simulation& simulation, Index step) const {
  if (folder_) write("result.h5", simulation, Variable::result, step);
}

void Output::write_summary(const io::Summary& summary) const {
  if (folder_ && comm_.is_root()) io::write_summary(*folder_ / "summary.json", summary);
}

std::vector<Variable> Output::write(const std::string& file_name, Simulation& simulation,
                                    Variable::Use use, Index step) const {
  std::vector<Variable> variables = simulation.variables();
  std::erase_if(variables, [&](const Variable& variable) { return (variable.uses & use) == 0; });
  if (!variables.empty()) {
    io::write_variables(comm_, *folder_ / file_name, variables,
                        {attributes_, step, simulation.time()});
  }
  return variables;
}

}  // namespace miniapp::app

#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/detail/app/output/formats.hpp"
#include "miniapp/detail/app/output/inputs.hpp"
#include "miniapp/detail/app/output/run_folder.hpp"
#include "miniapp/detail/app/output/snapshot_times.hpp"
#include "miniapp/detail/app/run/case.hpp"
#include "miniapp/detail/io/files/claim.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/summary.hpp"
#include "miniapp/detail/io/xdmf.hpp"

namespace miniapp::app {

/// Writes a run's files. An original program's form without --output gets only checkpoints, and
/// beside them a summary; it has no folder until the first.
class Output {
public:
  /// Claims the folder, if the run is sure to use it. Collective, as is every call that changes
  /// the object.
  Output(const Case& loaded, Communicator comm, const io::Summary& summary, Inputs& inputs);

  /// Takes the folder over from any earlier run. Bad input up to here leaves that run untouched.
  void begin(Simulation& simulation);

  /// The most steps from the present one that pass no snapshot or checkpoint.
  [[nodiscard]] Index steps_to_next_file() const;
  void write_what_is_due(Simulation& simulation);
  void write_checkpoint(Simulation& simulation);
  void write_result(Simulation& simulation);
  /// Only the root writes, so that a failing run can call it too.
  void write_summary() const;

  /// The longest that a checkpoint has taken.
  [[nodiscard]] std::optional<double> checkpoint_seconds() const { return checkpoint_seconds_; }
  [[nodiscard]] bool has_files() const { return owns_folder_; }

private:
  void claim_folder();
  void require_claim() const;
  void take_folder();
  void write_snapshot(Simulation& simulation);
  [[nodiscard]] io::FileHeader header(const Simulation& simulation) const;

  const Case& case_;
  Communicator comm_;
  const io::Summary& summary_;
  Inputs& inputs_;
  RunFolder folder_;
  Formats formats_;
  bool owns_folder_ = false;
  Index snapshot_every_;
  double snapshot_interval_;
  SnapshotTimes snapshot_times_{0, 0, 0};
  Index checkpoint_every_;
  std::string fingerprint_;
  Index last_checkpoint_ = 0;
  std::optional<double> checkpoint_seconds_;

  // Only the root has these.
  std::optional<io::Claim> claim_;
  std::optional<io::XdmfSeries> series_;
  std::deque<Index> checkpoints_;  ///< The steps of those in the folder, in rising order.
};

io::FileHeader file_header(const Case& loaded, Index step, double time);

/// The variables that go into one kind of file.
std::vector<Variable> variables_for(Simulation& simulation, Variable::Use use);

}  // namespace miniapp::app

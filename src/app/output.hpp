#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/case.hpp"
#include "io/summary.hpp"
#include "io/xdmf.hpp"

namespace miniapp::app {

/// The files in a run's output folder. Without a folder, it writes nothing.
class Output {
public:
  /// Collective, as are the calls that write fields.
  Output(const Case& loaded, Communicator comm);

  /// Steps from this one to the next snapshot.
  [[nodiscard]] Index steps_to_snapshot(Index step) const;
  void snapshot_if_due(Simulation& simulation, Index step);
  void write_result(Simulation& simulation, Index step) const;
  /// Only the root writes, so that a failing run can call it too.
  void write_summary(const io::Summary& summary) const;

private:
  std::vector<Variable> write(const std::string& file_name, Simulation& simulation,
                              Variable::Use use, Index step) const;

  Communicator comm_;
  std::optional<std::filesystem::path> folder_;
  Index snapshot_every_;
  Attributes attributes_;
  std::vector<io::Frame> frames_;
};

}  // namespace miniapp::app

#pragma once

#include <vector>

#include <miniapp/files.hpp>
#include <miniapp/plugin.hpp>

#include "tealeaf/settings.hpp"

namespace miniapp::tealeaf {

/// TeaLeaf's files for VisIt, in the working folder: each rank's cells as an ASCII rectilinear grid
/// in tea.<rank + 1>.<step>.vtk, and their index in tea.visit. All ranks make every call.
class VtkFiles {
public:
  struct Fields {
    Slab density;
    Slab energy;
    Slab temperature;
  };

  /// `subdomains` holds every rank's cells.
  VtkFiles(const Settings& settings, Communicator comm, const std::vector<Box3>& subdomains);

  [[nodiscard]] bool is_wanted() const { return settings_.report.vtk_every > 0; }
  [[nodiscard]] bool is_due(Index step) const {
    return is_wanted() && step % settings_.report.vtk_every == 0;
  }
  /// A resumed run keeps the index of the steps that it has made.
  void resume(Index step);
  void write(Index step, const Fields& fields);

private:
  void write_piece(Index step, const Fields& fields) const;

  const Settings& settings_;
  Communicator comm_;
  Box3 owned_;
  /// The ranks that own any cells.
  std::vector<int> writers_;
  std::vector<Index> steps_;
};

}  // namespace miniapp::tealeaf

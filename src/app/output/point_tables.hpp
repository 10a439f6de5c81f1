#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::app {

/// The results at named points, as CSV. The first variable over a time and a labelled axis decides
/// which axes those are. Writing is collective.
class PointTables {
public:
  explicit PointTables(const std::vector<Variable>& variables);

  [[nodiscard]] bool empty() const { return series_.empty(); }
  [[nodiscard]] Index series_values() const;

  /// It has a row for each time, and a column for each point and variable.
  void write_series(const Communicator& comm, const std::filesystem::path& path) const;
  /// It has a row for each point, and a column for each list over the points. Without such lists
  /// there is no file.
  void write_points(const Communicator& comm, const std::filesystem::path& path) const;

private:
  std::vector<Variable> series_;
  std::vector<Variable> lists_;
};

}  // namespace miniapp::app

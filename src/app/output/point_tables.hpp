#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/detail/core/plugin/variable.hpp"
#include "miniapp/detail/core/runtime/communicator.hpp"

namespace miniapp::app {

/// The results at named points, as CSV. The points are the labelled axis of the first variable that
/// is a series over time, or over an ensemble's members. Writing is collective.
class PointTables {
public:
  explicit PointTables(const std::vector<Variable>& variables);

  [[nodiscard]] bool empty() const { return series_.empty(); }
  [[nodiscard]] bool has_members() const { return has_members_; }
  [[nodiscard]] Index series_values() const;

  /// It has a row for each time or member, and a column for each point and variable.
  void write_series(const Communicator& comm, const std::filesystem::path& path) const;
  /// It has a row for each point, and a column for each list over the points. An ensemble's list
  /// may have several, such as one for each return period. Without lists there is no file.
  void write_points(const Communicator& comm, const std::filesystem::path& path) const;

private:
  std::vector<Variable> series_;
  std::vector<Variable> lists_;
  bool has_members_ = false;
};

}  // namespace miniapp::app

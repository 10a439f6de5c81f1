#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "miniapp/detail/core/mesh/box.hpp"
#include "miniapp/detail/io/summary.hpp"

namespace miniapp::app {

/// The names in an output folder, and what becomes of an earlier run's files. It touches no file
/// but the program's own. Nothing here is collective: the root makes the calls that look or change.
class RunFolder {
public:
  static constexpr std::string_view result = "result.h5";
  static constexpr std::string_view result_index = "result.xdmf";
  static constexpr std::string_view result_series = "result_series.csv";
  static constexpr std::string_view result_points = "result_points.csv";
  static constexpr std::string_view result_members = "result_members.csv";
  static constexpr std::string_view snapshot_index = "snapshots.xdmf";
  static constexpr std::string_view summary = "summary.json";
  static std::string snapshot(Index step);
  static std::string checkpoint(Index step);
  /// The result of one member of an ensemble, counting from 0.
  static std::string member(Index number);
  /// The netCDF form of a result or a snapshot.
  static std::filesystem::path as_netcdf(std::filesystem::path path) {
    return path.replace_extension(".nc");
  }

  explicit RunFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  [[nodiscard]] bool holds(std::string_view name) const;

  /// In rising order.
  [[nodiscard]] std::vector<Index> snapshot_steps() const;
  [[nodiscard]] std::vector<Index> checkpoint_steps() const;
  [[nodiscard]] std::optional<io::EarlierRun> earlier_run() const;
  [[nodiscard]] bool holds_finished_run() const;

  /// Makes the folder; a RunError if it cannot be written to.
  void create() const;
  /// An InputError if a file that the program did not write has one of its names. A run that
  /// resumes judges the checkpoints itself.
  void refuse_foreign_files(bool resumes = false) const;
  /// Before a new run: moves an earlier one's files to previous/, and says so.
  void set_aside_earlier_run() const;
  void remove_earlier_run() const;
  /// Before a resumed run: clears away what was written after this step.
  void rewind_to(Index step) const;
  void remove_checkpoint(Index step) const;

private:
  using Names = std::vector<std::string>;

  [[nodiscard]] Names names() const;
  [[nodiscard]] Names run_files() const;
  [[nodiscard]] std::vector<Index> steps_of(std::string_view prefix) const;
  [[nodiscard]] bool holds_good_run() const;
  [[nodiscard]] bool is_own_file(const std::string& name) const;
  void set_aside(const Names& files) const;
  void remove(const Names& files) const;
  void remove_partial_files() const;

  std::filesystem::path path_;
};

}  // namespace miniapp::app

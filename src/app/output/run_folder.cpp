#include "miniapp/detail/app/output/run_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/runtime/log.hpp"
#include "miniapp/detail/io/files/atomic_file.hpp"
#include "miniapp/detail/io/hdf5/variable_file.hpp"
#include "miniapp/detail/io/xdmf.hpp"

namespace miniapp::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view snapshot_prefix = "snapshot_";
constexpr std::string_view checkpoint_prefix = "checkpoint_";
constexpr std::string_view member_prefix = "member_";

std::string numbered(std::string_view prefix, Index step) {
  return fmt::format("{}{}.h5", prefix, step);
}

std::optional<Index> step_in(const std::string& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return std::nullopt;
  const auto step = parse_integer(fs::path(name.substr(prefix.size())).stem().string());
  return step && name == numbered(prefix, *step) ? step : std::nullopt;
}

/// The file that a netCDF file is a form of. Any other name stays as it is.
std::string original_of(const std::string& name) {
  return name.ends_with(".nc") ? fs::path(name).replace_extension(".h5").string() : name;
}

bool is_table(const std::string& name) {
  return name == RunFolder::result_series || name == RunFolder::result_points ||
         name == RunFolder::result_members;
}

bool is_run_file(const std::string& name) {
  return original_of(name) == RunFolder::result || name == RunFolder::result_index ||
         is_table(name) || name == RunFolder::snapshot_index || name == RunFolder::summary ||
         step_in(original_of(name), snapshot_prefix) || step_in(name, checkpoint_prefix) ||
         step_in(original_of(name), member_prefix);
}

void require(const std::error_code& error, std::string_view action, const fs::path& path) {
  if (!error) return;
  throw RunError(fmt::format("cannot {} {}: {}", action, path.string(), error.message()));
}

void move(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  require(error, "move", from);
}

}  // namespace

std::string RunFolder::snapshot(Index step) { return numbered(snapshot_prefix, step); }
std::string RunFolder::checkpoint(Index step) { return numbered(checkpoint_prefix, step); }
std::string RunFolder::member(Index number) { return numbered(member_prefix, number); }

bool RunFolder::holds(std::string_view name) const {
  std::error_code ignored;
  return fs::is_regular_file(path_ / name, ignored);
}

RunFolder::Names RunFolder::names() const {
  Names found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, absent)) {
    if (entry.is_regular_file(absent)) found.push_back(entry.path().filename());
  }
  return found;
}

RunFolder::Names RunFolder::run_files() const {
  Names files = names();
  std::erase_if(files, [](const std::string& name) { return !is_run_file(name); });
  // The summary goes last: until then, it tells whose the other files are. Where files arrive, the
  // result does that for the tables.
  std::ranges::sort(files, {},
                    [](const auto& name) { return std::pair(name == summary, is_table(name)); });
  return files;
}

std::vector<Index> RunFolder::steps_of(std::string_view prefix) const {
  std::vector<Index> steps;
  for (const std::string& name : names()) {
    if (const auto step = step_in(name, prefix)) steps.push_back(*step);
  }
  std::sort(steps.begin(), steps.end());
  return steps;
}

std::vector<Index> RunFolder::snapshot_steps() const { return steps_of(snapshot_prefix); }
std::vector<Index> RunFolder::checkpoint_steps() const { return steps_of(checkpoint_prefix); }

std::optional<io::EarlierRun> RunFolder::earlier_run() const {
  return holds(summary) ? io::read_earlier_run(path_ / summary) : std::nullopt;
}

bool RunFolder::holds_finished_run() const {
  const auto run = earlier_run();
  return run && run->is_finished();
}

bool RunFolder::holds_good_run() const {
  const auto run = earlier_run();
  return run && run->status == "done";
}

bool RunFolder::is_own_file(const std::string& name) const {
  // A power cut can leave one of ours empty, and an empty file is no loss.
  if (fs::is_empty(path_ / name)) return true;
  if (is_table(name)) return io::is_variable_file(path_ / result);
  if (original_of(name).ends_with(".h5")) return io::is_variable_file(path_ / name);
  return name != summary && io::is_xdmf_series(path_ / name);
}

void RunFolder::refuse_foreign_files(bool resumes) const {
  // A summary vouches for the files beside it, which may be thousands, or damaged.
  if (earlier_run()) return;
  for (const std::string& name : run_files()) {
    if ((resumes && step_in(name, checkpoint_prefix)) || is_own_file(name)) continue;
    throw InputError({(path_ / name).string()},
                     "the run would replace this file, which miniapp did not write or cannot "
                     "read; move it, or give another --output");
  }
}

void RunFolder::create() const {
  std::error_code error;
  fs::create_directories(path_, error);
  require(error, "make the folder", path_);
  if (access(path_.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
  require(error, "write to the folder", path_);
}

void RunFolder::remove(const Names& files) const {
  for (const std::string& name : files) {
    std::error_code error;
    fs::remove(path_ / name, error);
    require(error, "remove", path_ / name);
  }
}

void RunFolder::remove_partial_files() const {
  for (const std::string& name : names()) {
    // A temporary name may have more after its ending.
    const std::size_t ending = name.find(io::temporary_name("").string());
    if (ending != std::string::npos && is_run_file(name.substr(0, ending))) remove({name});
  }
}

void RunFolder::set_aside(const Names& files) const {
  RunFolder previous(path_ / "previous");
  // However many runs fail, the last good one stays.
  if (previous.holds_good_run() && !holds_good_run()) previous = RunFolder(previous / "failed");
  previous.refuse_foreign_files();
  previous.create();
  // If a job was killed while it moved this run, what lies there is the first part of it.
  const bool is_half_moved = !previous.holds(summary) &&
                             std::none_of(files.begin(), files.end(),
                                          [&](const auto& name) { return previous.holds(name); });
  if (!is_half_moved) previous.remove_earlier_run();
  for (const std::string& name : files) move(path_ / name, previous / name);
  log::info(fmt::format("the earlier run's files are now in {}", previous.path().string()));
}

void RunFolder::set_aside_earlier_run() const {
  remove_partial_files();
  const Names files = run_files();
  // A run that failed before it wrote anything must not displace one that has results.
  const bool has_fields = std::any_of(files.begin(), files.end(),
                                      [](const auto& name) { return name.ends_with(".h5"); });
  if (has_fields || holds_finished_run()) set_aside(files);
}

void RunFolder::remove_earlier_run() const {
  remove_partial_files();
  remove(run_files());
}

void RunFolder::rewind_to(Index step) const {
  remove_partial_files();
  // A newer checkpoint than the one resumed is damaged, and must not count as one that is kept.
  for (const Index newer : checkpoint_steps()) {
    if (newer > step) move(path_ / checkpoint(newer), path_ / (checkpoint(newer) + ".damaged"));
  }
  Names later = run_files();
  std::erase_if(later, [&](const std::string& name) {
    return step_in(name, checkpoint_prefix) ||
           step_in(original_of(name), snapshot_prefix).value_or(step + 1) <= step ||
           step_in(original_of(name), member_prefix).value_or(step) < step;
  });
  if (holds_finished_run()) {
    set_aside(later);
  } else {
    std::erase(later, summary);
    remove(later);
  }
}

void RunFolder::remove_checkpoint(Index step) const { remove({checkpoint(step)}); }

}  // namespace miniapp::app

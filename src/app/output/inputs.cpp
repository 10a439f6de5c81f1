#include "miniapp/detail/app/output/inputs.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/detail/app/output/fingerprint.hpp"
#include "miniapp/detail/core/case/files_read.hpp"
#include "miniapp/detail/core/case/hash.hpp"
#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/core/runtime/log.hpp"

namespace miniapp::app {
namespace {

using Checksums = std::map<std::string, std::uint64_t>;

std::string one_file(std::uint64_t checksum) {
  return fmt::format("a file with the checksum {:016x}", checksum);
}

/// The names count too, since two files may have changed places.
std::string several_files(const Checksums& by_name) {
  std::uint64_t sum = 0;
  for (const auto& [name, checksum] : by_name) sum += scramble(checksum_of_bytes(name) ^ checksum);
  return fmt::format("{} file(s) with the checksum {:016x}", by_name.size(), sum);
}

/// Takes out the files in a folder, or whose names start alike, and gives the rest of each path.
Checksums take_files_under(const std::string& start, Checksums& by_path) {
  const bool is_folder = std::filesystem::is_directory(start);
  const std::string prefix = is_folder ? (std::filesystem::path(start) / "").string() : start;
  Checksums taken;
  std::erase_if(by_path, [&](const auto& file) {
    const std::string& path = file.first;
    return path.starts_with(prefix) &&
           (is_folder || path.find('/', prefix.size()) == std::string::npos) &&
           taken.emplace(path.substr(prefix.size()), file.second).second;
  });
  return taken;
}

}  // namespace

Inputs::Inputs(const Case& loaded, Communicator comm) : case_(loaded), comm_(std::move(comm)) {
  with_paths_replaced(loaded.plugin.schema, loaded.parameters.tree(),
                      [&](const std::string& path) { return paths_.emplace_back(path); });
}

void Inputs::watch(const std::function<void()>& set_up) {
  comm_.on_root([&] {
    for (const std::string& path : paths_) {
      if (std::filesystem::is_regular_file(path)) held_.try_emplace(path, path);
    }
  });
  // What a plan hands to its `create` has been read already.
  const std::size_t earlier_reads =
      case_.plan.create ? case_.reads_before_plan : files_read().size();
  set_up();
  collect_reads(earlier_reads);
  comm_.on_root([&] { settle_held_files(); });
}

void Inputs::collect_reads(std::size_t earlier_reads) {
  std::string paths;
  std::vector<std::uint64_t> checksums;
  const std::vector<FileRead> files = files_read();
  for (const FileRead& file : std::span(files).subspan(earlier_reads)) {
    if (!file.checksum) continue;
    paths += file.path.string() + '\0';
    checksums.push_back(*file.checksum);
  }
  paths = comm_.gather(paths);
  checksums = comm_.gather(checksums);
  auto checksum = checksums.begin();
  for (const std::string_view path : split_words(paths, {"\0", 1})) {
    read_[std::string(path)] = *checksum++;
  }
}

/// A window of a huge grid loads in a fraction of the time that the whole takes to read. Such a
/// file's checksum waits for the first checkpoint, unless the run is sure to write one.
void Inputs::settle_held_files() {
  constexpr std::int64_t quickly_read = 32 << 20;
  const Parameters& parameters = case_.parameters;
  const bool plans_checkpoint = parameters.integer("checkpoint.every") > 0 ||
                                parameters.has("run.stop_after") ||
                                parameters.has("run.wall_limit");
  std::erase_if(held_, [&](const auto& file) { return read_.contains(file.first); });
  for (auto& [path, file] : held_) {
    if (plans_checkpoint || file.bytes() <= quickly_read) file.checksum();
  }
  for (const FileRead& mapped : files_read()) {
    const auto held = held_.find(mapped.path);
    if (held == held_.end() || held->second.is_still_at_its_path()) continue;
    throw InputError({held->first}, "changed while it was being read; start the run again");
  }
}

std::string Inputs::describe_held(const std::string& path, const std::string& saved_fingerprint) {
  HeldFile& file = held_.at(path);
  if (saved_fingerprint.find(file.stamp()) != std::string::npos) return file.stamp();
  if (const auto checksum = file.checksum()) return one_file(*checksum);
  log::warn(fmt::format("{} has changed since it was read; --resume will need it as it was: {}",
                        path, file.stamp()));
  return file.stamp();
}

Checksums Inputs::not_named_by_keys() const {
  Checksums others = read_;
  for (const std::string& path : paths_) others.erase(path);
  return others;
}

Setting Inputs::described_case(const std::string& saved_fingerprint) {
  Checksums others = not_named_by_keys();
  const auto describe = [&](const std::string& path) {
    if (read_.contains(path)) return one_file(read_.at(path));
    if (held_.contains(path)) return describe_held(path, saved_fingerprint);
    const Checksums files = take_files_under(path, others);
    return files.empty() ? std::filesystem::path(path).lexically_normal().string()
                         : "the place of " + several_files(files);
  };
  Setting tree = with_paths_replaced(case_.plugin.schema, case_.parameters.tree(), describe);
  Checksums by_name;
  for (const auto& [path, checksum] : others) {
    by_name[std::filesystem::path(path).filename()] += checksum;
  }
  std::vector<std::string> names;
  for (const auto& file : by_name) names.push_back(file.first);
  tree.set(other_inputs, fmt::format("{} ({:.200})", several_files(by_name), join(names)), {});
  return tree;
}

std::string Inputs::fingerprint() {
  std::string text;
  comm_.on_root([&] { text = to_yaml(described_case("")); });
  comm_.broadcast(text);
  return text;
}

void Inputs::refuse_changes(const std::string& saved_fingerprint) {
  comm_.on_root([&] {
    const Setting saved = parse_yaml(saved_fingerprint, "the checkpoint");
    const Setting* theirs = saved.find(other_inputs);
    if (theirs == nullptr) {
      // The files that keys name were compared before the set-up.
      const Checksums unchecked = not_named_by_keys();
      if (unchecked.empty()) return;
      log::warn(
          fmt::format("the checkpoint holds no checksum of {} input file(s), such as {}; "
                      "they are taken to be unchanged",
                      unchecked.size(), unchecked.begin()->first));
      return;
    }
    const Setting now = described_case(saved_fingerprint);
    refuse_changed_keys(case_, now, saved, "the checkpoint");
    const std::string& mine = now.find(other_inputs)->text;
    if (mine == theirs->text) return;
    throw InputError(case_.parameters.origin(),
                     fmt::format("the other inputs are {}, but were {} in the checkpoint; a "
                                 "resumed run cannot change them",
                                 mine, theirs->text));
  });
}

}  // namespace miniapp::app

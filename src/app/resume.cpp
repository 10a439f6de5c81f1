#include "app/resume.hpp"

#include <algorithm>

#include "app/run_folder.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"
#include "io/checksum.hpp"

namespace miniapp::app {
namespace {

using Kind = Setting::Kind;

void replace_path(Setting& path) {
  for (Setting& item : path.children) replace_path(item);
  if (path.kind != Kind::value) return;
  path.text = std::filesystem::is_regular_file(path.text)
                  ? "a file with the checksum " + io::checksum_of_file(path.text)
                  : std::filesystem::path(path.text).lexically_normal().string();
}

void replace_paths(const Schema& schema, Setting& section) {
  for (const Key& key : schema) {
    const Setting* given = section.find(key.name);
    if (given == nullptr || key.is_adjustable) continue;
    Setting replaced = *given;
    if (key.type == Key::Type::path) replace_path(replaced);
    if (key.type == Key::Type::records) {
      for (Setting& record : replaced.children) replace_paths(key.members, record);
    }
    section.set(key.name, replaced);
  }
}

std::string shown(const Key& key, const Setting* setting) {
  if (key.type == Key::Type::records) {
    return fmt::format("a list of {}", setting != nullptr ? setting->children.size() : 0);
  }
  if (setting == nullptr) return "not set";
  return setting->kind == Kind::value ? setting->text : to_yaml(*setting);
}

void refuse_changes(const Schema& schema, const Setting& now, const Setting& saved,
                    const std::string& prefix, const Parameters& parameters,
                    const std::string& file_name) {
  for (const Key& key : schema) {
    if (key.is_adjustable) continue;
    const Setting* mine = now.find(key.name);
    const Setting* theirs = saved.find(key.name);
    // The checkpoint may be from a version that did not have the key yet.
    if (theirs == nullptr && key.fallback) theirs = &*key.fallback;
    const std::string name = prefix + key.name;
    if (shown(key, mine) != shown(key, theirs)) {
      parameters.refuse(name, fmt::format("is {}, but was {} in {}; a resumed run cannot change it",
                                          shown(key, mine), shown(key, theirs), file_name));
    }
    if (key.type != Key::Type::records || mine == nullptr || theirs == nullptr) continue;
    for (std::size_t k = 0; k < mine->children.size(); ++k) {
      refuse_changes(key.members, mine->children[k], theirs->children[k],
                     fmt::format("{}.{}.", name, k), parameters, file_name);
    }
  }
}

std::unique_ptr<io::Checkpoint> open_if_whole(const Communicator& comm, const std::string& path) {
  try {
    return io::open_checkpoint(comm, path);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::bad_input) throw;
    log::warn(fmt::format("{} is damaged, and is passed over: {}", path, error.what()));
    return nullptr;
  }
}

}  // namespace

std::string fingerprint_of(const Case& loaded, const Communicator& comm) {
  std::string text;
  comm.on_root([&] {
    Setting tree = loaded.parameters.tree();
    replace_paths(loaded.plugin.schema, tree);
    text = to_yaml(tree);
  });
  comm.broadcast(text);
  return text;
}

std::unique_ptr<io::Checkpoint> find_starting_point(const Case& loaded, const Communicator& comm) {
  const RunFolder folder(loaded.output_folder);
  const Origin origin{folder.path().string()};
  std::vector<Index> steps;
  comm.on_root([&] {
    steps = folder.checkpoint_steps();
    if (loaded.start != Start::fresh || steps.empty() || folder.holds_finished_run()) return;
    throw InputError(origin, fmt::format("the folder holds an unfinished run, saved at step {}; "
                                         "add --resume to go on, or --overwrite to start again",
                                         steps.back()));
  });
  if (loaded.start != Start::resume) return nullptr;

  comm.broadcast(steps);
  std::reverse(steps.begin(), steps.end());
  for (const Index step : steps) {
    const std::string path = folder / RunFolder::checkpoint(step);
    auto checkpoint = open_if_whole(comm, path);
    if (!checkpoint) continue;
    refuse_changes(full_schema(loaded.plugin), parse_yaml(fingerprint_of(loaded, comm), path),
                   parse_yaml(checkpoint->fingerprint(), path), "", loaded.parameters, path);
    log::info(fmt::format("resuming from {}", path));
    return checkpoint;
  }
  throw InputError(origin, steps.empty()
                               ? "no checkpoint to resume; leave out --resume to start the run"
                               : "every checkpoint is damaged; --overwrite starts the run again");
}

}  // namespace miniapp::app

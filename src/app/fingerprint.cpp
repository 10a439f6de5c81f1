#include "app/fingerprint.hpp"

#include <filesystem>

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

void refuse_changed_case(const Case& loaded, const std::string& saved_fingerprint,
                         const std::string& checkpoint_path, const Communicator& comm) {
  refuse_changes(
      full_schema(loaded.plugin), parse_yaml(fingerprint_of(loaded, comm), checkpoint_path),
      parse_yaml(saved_fingerprint, checkpoint_path), "", loaded.parameters, checkpoint_path);
}

}  // namespace miniapp::app

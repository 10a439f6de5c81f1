#include "miniapp/detail/app/output/fingerprint.hpp"

#include <filesystem>

#include "miniapp/detail/core/case/text.hpp"
#include "miniapp/detail/core/case/yaml.hpp"
#include "miniapp/detail/io/hdf5/checksum.hpp"

namespace miniapp::app {
namespace {

using Kind = Setting::Kind;

void replace_path(Setting& path, const std::function<std::string(const std::string&)>& replace) {
  for (Setting& item : path.children) replace_path(item, replace);
  if (path.kind == Kind::value) path.text = replace(path.text);
}

std::string as_in_first_fingerprints(const std::string& path) {
  return std::filesystem::is_regular_file(path)
             ? "a file with the checksum " + io::checksum_of_file(path)
             : std::filesystem::path(path).lexically_normal().string();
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

Setting with_paths_replaced(const Schema& schema, Setting tree,
                            const std::function<std::string(const std::string&)>& replace) {
  for (const Key& key : schema) {
    const Setting* given = tree.find(key.name);
    if (given == nullptr || key.is_adjustable) continue;
    Setting replaced = *given;
    // A path is absolute by now, and so cannot be taken for the number that may stand in its place.
    if (key.type == Key::Type::path && !parse_real(replaced.text)) replace_path(replaced, replace);
    if (key.type == Key::Type::records) {
      for (Setting& record : replaced.children) {
        record = with_paths_replaced(key.members, record, replace);
      }
    }
    tree.set(key.name, replaced);
  }
  return tree;
}

void refuse_changed_keys(const Case& loaded, const Setting& now, const Setting& saved,
                         const std::string& checkpoint_name) {
  refuse_changes(full_schema(loaded.plugin), now, saved, "", loaded.parameters, checkpoint_name);
}

void refuse_changed_case(const Case& loaded, const std::string& saved_fingerprint,
                         const std::string& checkpoint_path, const Communicator& comm) {
  comm.on_root([&] {
    const Schema& schema = loaded.plugin.schema;
    Setting now = loaded.parameters.tree();
    Setting saved = parse_yaml(saved_fingerprint, checkpoint_path);
    if (saved.find(other_inputs) == nullptr) {
      now = with_paths_replaced(schema, now, as_in_first_fingerprints);
    } else {
      const auto any_path = [](const std::string& /*path*/) { return "set"; };
      now = with_paths_replaced(schema, now, any_path);
      saved = with_paths_replaced(schema, saved, any_path);
    }
    refuse_changed_keys(loaded, now, saved, checkpoint_path);
  });
}

}  // namespace miniapp::app

#include <algorithm>

#include "miniapp/detail/core/case/schema.hpp"
#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {
namespace {

using Kind = Setting::Kind;

/// A key in the wrong section is matched by its own name, a misspelt one by its whole path.
std::string nearest_key(const Schema& schema, const std::string& path, const std::string& name) {
  std::vector<std::string> valid;
  for (const Key& key : schema) {
    if (key.name == name || key.name.ends_with("." + name)) return key.name;
    valid.push_back(key.name);
    if (const auto dot = key.name.rfind('.'); dot != std::string::npos) {
      valid.push_back(key.name.substr(0, dot));
    }
  }
  return nearest(path, valid);
}

void refuse_unknown_keys(const Schema& schema, const Setting& section, const std::string& prefix) {
  for (const Setting& child : section.children) {
    const std::string path = prefix + child.name;
    const auto key = std::find_if(schema.begin(), schema.end(), [&](const Key& candidate) {
      return candidate.name == path || candidate.name.starts_with(path + ".");
    });
    if (key == schema.end()) {
      throw InputError(child.origin, fmt::format("unknown key '{}'; the nearest valid key is '{}'",
                                                 path, nearest_key(schema, path, child.name)));
    }
    if (key->name == path) continue;
    if (child.kind != Kind::section) {
      throw InputError(child.origin,
                       fmt::format("{} must be a section, with keys such as {}{}", path, key->name,
                                   child.text.find_first_of(":=") == std::string::npos
                                       ? ""
                                       : "; a colon and a space follow each key"));
    }
    refuse_unknown_keys(schema, child, path + ".");
  }
}

template <class Number>
std::string within_range(const Key& key, Number number, const Setting& written) {
  const auto value = static_cast<double>(number);
  if (value < key.lowest || value > key.highest || (key.excludes_lowest && value == key.lowest)) {
    throw InputError(written.origin,
                     fmt::format("{} must be {}, not {}", key.name, key.range(), written.text));
  }
  return fmt::format("{}", number);
}

std::string checked_flag(const Key& key, const Setting& written) {
  std::string word = lower_case(written.text);
  if (word == "true" || word == "yes" || word == "on") return "true";
  if (word == "false" || word == "no" || word == "off") return "false";
  if (key.takes_auto && word == "auto") return word;
  throw InputError(
      written.origin,
      fmt::format("{} must be {}, not '{}'", key.name,
                  key.takes_auto ? "true, false or auto" : "true or false", written.text));
}

std::string checked_choice(const Key& key, const Setting& written) {
  for (const std::string& choice : key.choices) {
    if (lower_case(choice) == lower_case(written.text)) return choice;
  }
  throw InputError(
      written.origin,
      fmt::format("{} must be one of {}, not '{}'; the nearest is '{}'", key.name,
                  join(key.choices), written.text, nearest(written.text, key.choices)));
}

class Checker {
public:
  explicit Checker(std::filesystem::path case_file) : case_file_(std::move(case_file)) {}

  [[nodiscard]] Setting section(const Schema& schema, const Setting& written) const {
    if (written.kind != Kind::section) {
      throw InputError(written.origin,
                       fmt::format("expected 'key: value' pairs, such as {}", schema.front().name));
    }
    refuse_unknown_keys(schema, written, "");
    Setting checked{.origin = written.origin};
    for (const Key& key : schema) {
      if (const Setting* given = written.find(key.name)) {
        checked.set(key.name, entry(key, *given));
      } else if (key.fallback) {
        checked.set(key.name, entry(key, *key.fallback));
      } else if (!key.is_optional) {
        throw InputError(written.origin, fmt::format("{} is missing ({})", key.name, key.help));
      }
    }
    return checked;
  }

private:
  [[nodiscard]] Setting entry(const Key& key, const Setting& written) const {
    const bool has_records = key.type == Key::Type::records;
    if (!has_records && !key.length) return value(key, written);
    if (key.takes_single && written.kind == Kind::value) {
      return entry(key, Setting::list({written.text}, written.origin));
    }
    const int length = key.length.value_or(Key::any_length);
    if (written.kind != Kind::list) {
      throw InputError(written.origin,
                       fmt::format("{} must be a list, {}", key.name,
                                   has_records ? "each item led by '- '" : "such as [1, 2]"));
    }
    const auto count = std::ssize(written.children);
    if (length != Key::any_length && (count < length || count > key.longest.value_or(length))) {
      throw InputError(written.origin,
                       fmt::format("{} takes {} values, not {} (a comma always separates values)",
                                   key.name, key.lengths(), count));
    }
    Setting checked{.kind = Kind::list, .origin = written.origin};
    for (const Setting& item : written.children) {
      checked.children.push_back(has_records ? section(key.members, item) : value(key, item));
    }
    return checked;
  }

  [[nodiscard]] Setting value(const Key& key, const Setting& written) const {
    if (written.kind != Kind::value) {
      const bool is_blank = written.children.empty();
      throw InputError(written.origin, fmt::format("{} {}", key.name,
                                                   is_blank ? "has no value" : "takes one value"));
    }
    return Setting::value(canonical_text(key, written), written.origin);
  }

  [[nodiscard]] std::string canonical_text(const Key& key, const Setting& written) const {
    switch (key.type) {
      case Key::Type::integer:
        return within_range(key, require_integer(written.text, key.name, written.origin), written);
      case Key::Type::real:
        return within_range(key, require_real(written.text, key.name, written.origin), written);
      case Key::Type::flag: return checked_flag(key, written);
      case Key::Type::choice: return checked_choice(key, written);
      case Key::Type::path:
        if (key.range().empty() || !parse_real(written.text)) return absolute_path(key, written);
        return within_range(key, require_real(written.text, key.name, written.origin), written);
      default: return written.text;
    }
  }

  [[nodiscard]] std::string absolute_path(const Key& key, const Setting& written) const {
    if (written.text.empty()) throw InputError(written.origin, key.name + " has no value");
    const bool in_case_file = written.origin.source == case_file_.string();
    const std::filesystem::path folder = in_case_file ? case_file_.parent_path() : "";
    return std::filesystem::absolute(folder / written.text).string();
  }

  std::filesystem::path case_file_;
};

}  // namespace

Parameters check_case(const Schema& schema, const Setting& written,
                      const std::filesystem::path& case_file) {
  return Parameters(Checker(case_file).section(schema, written));
}

}  // namespace miniapp

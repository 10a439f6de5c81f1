#include "core/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/text.hpp"

namespace miniapp {
namespace {

// Aliases can make a small file expand without bound.
constexpr int deepest_nesting = 16;
constexpr std::size_t most_nodes = 200'000;
constexpr std::size_t most_keys_in_section = 1000;
constexpr std::size_t longest_value = 4096;

/// yaml-cpp never gets past a stray comma: it finds empty documents there until memory runs out.
class StallCheck : public YAML::EventHandler {
public:
  explicit StallCheck(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(start_, mark.pos) == mark.pos)
      throw YAML::Exception(mark, "a stray comma or other mark");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

private:
  int start_ = -1;
};

class Converter {
public:
  Converter(Origin source, bool has_lines) : source_(std::move(source)), has_lines_(has_lines) {}

  Setting parse(const std::string& text) {
    std::vector<YAML::Node> documents;
    try {
      const StallCheck check(text);
      documents = YAML::LoadAll(text);
    } catch (const YAML::Exception& error) {
      throw InputError(origin_of(error.mark), fmt::format("not valid YAML: {}", error.msg));
    }
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw InputError(origin_of(documents[1].Mark()), "a second YAML document starts here");
    }
    return documents.empty() ? Setting{.origin = source_} : convert(documents[0], source_, 0);
  }

private:
  [[nodiscard]] Origin origin_of(const YAML::Mark& mark) const {
    return has_lines_ ? Origin{source_.source, static_cast<std::size_t>(mark.line + 1)} : source_;
  }

  Setting convert(const YAML::Node& node, const Origin& origin, int nesting) {
    if (nesting > deepest_nesting || ++nodes_ > most_nodes) {
      throw InputError(origin, fmt::format("past the limits of {} levels and {} values",
                                           deepest_nesting, most_nodes));
    }
    if (node.IsScalar()) return Setting::value(text_of(node, origin), origin);
    Setting setting{.origin = origin};
    if (node.IsSequence()) {
      setting.kind = Setting::Kind::list;
      for (const YAML::Node& item : node) {
        setting.children.push_back(convert(item, origin_of(item.Mark()), nesting + 1));
      }
      return setting;
    }
    if (node.size() > most_keys_in_section) {
      throw InputError(origin, fmt::format("past the limit of {} keys", most_keys_in_section));
    }
    for (const auto& entry : node) {
      const Origin key_origin = origin_of(entry.first.Mark());
      const std::string key = text_of(entry.first, key_origin);
      if (const Setting* earlier = key.empty() ? nullptr : setting.find(key)) {
        throw InputError(key_origin, fmt::format("the key '{}' is repeated (first on line {})", key,
                                                 earlier->origin.line));
      }
      setting.set(key, convert(entry.second, key_origin, nesting + 1));
    }
    return setting;
  }

  static std::string text_of(const YAML::Node& scalar, const Origin& origin) {
    if (scalar.Scalar().size() > longest_value) {
      throw InputError(origin, fmt::format("past the limit of {} characters", longest_value));
    }
    return scalar.Scalar();
  }

  Origin source_;
  bool has_lines_;
  std::size_t nodes_ = 0;
};

void emit(YAML::Emitter& out, const Setting& setting) {
  const auto is_value = [](const Setting& child) { return child.kind == Setting::Kind::value; };
  if (is_value(setting)) {
    out << setting.text;
  } else if (setting.kind == Setting::Kind::list) {
    if (std::all_of(setting.children.begin(), setting.children.end(), is_value)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Setting& item : setting.children) emit(out, item);
    out << YAML::EndSeq;
  } else {
    out << YAML::BeginMap;
    for (const Setting& child : setting.children) {
      out << YAML::Key << child.name << YAML::Value;
      emit(out, child);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

Setting parse_yaml(const std::string& text, const std::string& file_name) {
  std::string unix_text;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t indent = line.find_first_not_of(" \t");
    if (indent != std::string_view::npos && line[indent] != '#') {
      // yaml-cpp would read such a line as part of the value before it.
      if (line.find('\t') < indent) {
        throw InputError({file_name, number}, "YAML is indented with spaces, not tabs");
      }
      // Text that is copied from a web page has them, and they look like spaces.
      if (line.substr(indent).starts_with("\u00A0") ||
          line.substr(0, line.find('#')).find(":\u00A0") != std::string_view::npos) {
        throw InputError({file_name, number}, "has a no-break space where YAML needs a plain one");
      }
      unix_text += line;
    }
    unix_text += '\n';
  }
  return Converter({file_name}, true).parse(unix_text);
}

Setting parse_yaml_value(const std::string& text, const Origin& flag) {
  // Anything else is taken as typed, so that a file name may hold '#', '&' or ': '.
  const bool is_structured = text.starts_with('[') || text.starts_with('{');
  return is_structured ? Converter(flag, false).parse(text) : Setting::value(text, flag);
}

std::string to_yaml(const Setting& setting) {
  YAML::Emitter out;
  emit(out, setting);
  return out.c_str();
}

}  // namespace miniapp

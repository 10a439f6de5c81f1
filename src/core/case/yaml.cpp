#include "miniapp/detail/core/case/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "miniapp/detail/core/case/text.hpp"

namespace miniapp {
namespace {

// Aliases can make a small file expand without bound.
constexpr int deepest_nesting = 16;
constexpr std::size_t most_nodes = 200'000;
constexpr std::size_t most_keys_in_section = 1000;
constexpr std::size_t longest_value = 4096;

/// What the UTF-8 character at either end of a text stands for; itself, unless it is typographic.
struct EndCharacter {
  static EndCharacter first(std::string_view text) {
    std::size_t size = 1;
    while (size < text.size() && continues(text[size])) ++size;
    return {size, plain_punctuation(text.substr(0, size))};
  }
  static EndCharacter last(std::string_view text) {
    std::size_t start = text.size() - 1;
    while (start > 0 && continues(text[start])) --start;
    return {text.size() - start, plain_punctuation(text.substr(start))};
  }
  static bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

  [[nodiscard]] bool is_blank() const { return trimmed(plain).empty(); }
  [[nodiscard]] bool is_curly_quote() const { return size > 1 && (plain == "'" || plain == "\""); }

  std::size_t size;
  std::string plain;
};

/// A word without the blanks of any kind, or the curly quotes, around it. Its inside stays as it
/// is, since a file's name may hold such characters.
std::string_view as_meant(std::string_view word) {
  while (!word.empty() && EndCharacter::first(word).is_blank())
    word.remove_prefix(EndCharacter::first(word).size);
  while (!word.empty() && EndCharacter::last(word).is_blank())
    word.remove_suffix(EndCharacter::last(word).size);
  if (word.empty()) return word;
  const EndCharacter first = EndCharacter::first(word);
  const EndCharacter last = EndCharacter::last(word);
  const bool is_quoted =
      first.is_curly_quote() && last.is_curly_quote() && word.size() > first.size;
  return is_quoted ? word.substr(first.size, word.size() - first.size - last.size) : word;
}

int count_of(std::string_view mark, std::string_view text) {
  int count = 0;
  for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1))
    ++count;
  return count;
}

/// Refuses what looks like YAML's indentation or marks, but would be read as part of a word.
void require_plain_layout(std::string_view line, const Origin& origin) {
  const auto indent = [](std::string_view text) { return text.find_first_not_of(" \t"); };
  if (line.find('\t') < indent(line))
    throw InputError(origin, "YAML is indented with spaces, not tabs");
  const std::string_view typed = line.substr(0, line.find(" #"));
  const std::string plain = plain_punctuation(typed);
  const auto gains = [&](std::string_view mark) {
    return count_of(mark, plain) > count_of(mark, typed);
  };
  if (indent(plain) != indent(typed) || gains(": ") || gains(" #") ||
      (trimmed(plain).starts_with("- ") && !trimmed(typed).starts_with("- "))) {
    throw InputError(origin,
                     "has a no-break space or a typographic dash where YAML needs a plain one");
  }
}

/// YAML takes `key = value` and `key:value` for one word, and then fails elsewhere or not at all.
void refuse_malformed_pair(std::string_view text, const std::string& file_name) {
  constexpr std::string_view key_letters = "abcdefghijklmnopqrstuvwxyz0123456789_.";
  for (Origin origin{file_name, 1}; !text.empty(); ++origin.line) {
    const std::string_view line = trimmed(take_first_line(text));
    const std::string_view key = line.substr(0, line.find_first_not_of(key_letters));
    const std::string_view rest = trimmed(line.substr(key.size()));
    const bool lacks_space = rest.size() > 1 && rest[0] == ':' && rest[1] != ' ' && rest[1] != '\t';
    if (key.size() < 2 || !(lacks_space || rest.starts_with('='))) continue;
    throw InputError(origin, fmt::format("write '{:.60}: value', with a colon and a space", key));
  }
}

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
    const bool is_quoted = scalar.Tag() == "!";
    return is_quoted ? scalar.Scalar() : std::string(as_meant(scalar.Scalar()));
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
  Origin origin{file_name};
  for (const std::string_view line : split_lines(text)) {
    ++origin.line;
    const std::string visible(trimmed(plain_punctuation(line)));
    if (!visible.empty() && visible[0] != '#') {
      require_plain_layout(line, origin);
      unix_text += line;
    }
    unix_text += '\n';
  }
  Setting root;
  try {
    root = Converter({file_name}, true).parse(unix_text);
  } catch (const InputError&) {
    refuse_malformed_pair(unix_text, file_name);
    throw;
  }
  if (root.kind == Setting::Kind::section) return root;
  refuse_malformed_pair(unix_text, file_name);
  throw InputError({file_name}, "is no case in YAML, which has lines of 'key: value'");
}

Setting parse_yaml_value(const std::string& text, const Origin& flag) {
  // Anything else is taken as typed, so that a file name may hold '#', '&' or ': '.
  const std::string value(as_meant(text));
  const bool is_structured = value.starts_with('[') || value.starts_with('{');
  return is_structured ? Converter(flag, false).parse(value) : Setting::value(value, flag);
}

std::string to_yaml(const Setting& setting) {
  YAML::Emitter out;
  emit(out, setting);
  return out.c_str();
}

}  // namespace miniapp

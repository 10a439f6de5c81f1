// Each line of a fault file is turned into the keys that a fault has in a case.

#include <algorithm>
#include <array>

#include <miniapp/text.hpp>

#include "easywave/lines.hpp"
#include "easywave/source/fault.hpp"

namespace miniapp::easywave {
namespace {

using FaultWords = std::vector<std::string_view>;

/// A comment starts at a ; or with a word that starts with #. A comma may end a word.
FaultWords fault_words(std::string_view line) {
  FaultWords words;
  for (std::string_view word : split_words(line.substr(0, line.find(';')))) {
    if (word[0] == '#') break;
    if (word.ends_with(',')) word.remove_suffix(1);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

bool is_key(std::string_view word) {
  const std::size_t first = word.find_first_not_of('-');
  return first > 0 && first < word.size() && word[first] > '9' && !parse_real(word);
}

const Key* find_key(std::string_view name, const Schema& schema) {
  const auto found = std::ranges::find(schema, lower_case(name), &Key::name);
  return found == schema.end() ? nullptr : &*found;
}

const Key& key_of(std::string_view word, const Schema& schema, const Origin& origin) {
  if (const Key* key = find_key(word.substr(1), schema)) return *key;
  std::vector<std::string> names;
  for (const Key& key : schema) names.push_back("-" + key.name);
  throw InputError(origin, fmt::format("unknown key '{:.60}'; the nearest valid key is '{}'", word,
                                       nearest(word, names)));
}

/// Finds the key that a mistyped word such as refpos, /refpos or refpos=MT was meant to be.
const Key* key_meant_by(std::string_view word, const Schema& schema) {
  const std::string lower = lower_case(word.substr(0, word.find_first_of("=:")));
  const auto letter = std::ranges::find_if(lower, [](char c) { return c >= 'a' && c <= 'z'; });
  return find_key({letter, lower.end()}, schema);
}

/// A word that belongs to no key is a label, unless it looks like a key, a value or another unit.
void require_label(std::string_view word, const Key* previous, const Schema& schema,
                   const Origin& origin) {
  if (const Key* key = key_meant_by(word, schema)) {
    throw InputError(
        origin,
        fmt::format("'{:.60}' is no key; write -{}, with a hyphen before it and a blank after it",
                    word, key->name));
  }
  if (parse_real(word))
    throw InputError(origin, fmt::format("the number {:.60} belongs to no key", word));
  const std::string lower = lower_case(trimmed(word, "()[]"));
  constexpr std::array points{"mt", "mb", "bt", "bb"};
  if (std::ranges::find(points, lower) != points.end() || lower.find('=') != std::string::npos) {
    throw InputError(origin, fmt::format("'{:.60}' belongs to no key", word));
  }
  constexpr std::array units{"mm", "cm", "m", "km", "ft", "rad", "min", "h", "mpa", "gpa"};
  if (previous == nullptr || std::ranges::find(units, lower) == units.end()) return;
  const std::string unit = previous->name == "location" ? "km" : previous->unit;
  if (unit.empty() || lower == unit) return;
  throw InputError(origin, fmt::format("-{} is in {}, not in {}", previous->name, unit, word));
}

/// A title has prose and no key. A line whose keys merely lack their hyphens, such as "rigidity
/// 4e10", is no title.
bool is_fault_title(const FaultWords& words, const Schema& schema) {
  const auto is_prose = [&](std::string_view word) {
    return word.size() > 2 && !looks_like_number(word) && key_meant_by(word, schema) == nullptr;
  };
  const auto starts_location = [](std::string_view word, std::string_view next) {
    return lower_case(word).starts_with("location") && parse_real(next);
  };
  return std::ranges::none_of(words, is_key) && std::ranges::any_of(words, is_prose) &&
         std::ranges::adjacent_find(words, starts_location) == words.end();
}

Setting keys_of(const FaultWords& words, const Schema& schema, const Origin& origin) {
  Setting keys{.origin = origin};
  const Key* previous = nullptr;
  for (auto word = words.begin(); word != words.end();) {
    if (!is_key(*word)) {
      require_label(*word++, previous, schema, origin);
      continue;
    }
    const Key& key = key_of(*word++, schema, origin);
    previous = &key;
    if (keys.find(key.name) != nullptr) {
      throw InputError(origin, fmt::format("-{} is given twice", key.name));
    }
    const int count = key.type == Key::Type::flag ? 0 : key.length.value_or(1);
    if (std::find_if(word, words.end(), is_key) - word < count) {
      throw InputError(origin, fmt::format("-{} needs {} value(s)", key.name, count));
    }
    const std::vector<std::string> values(word, word + count);
    word += count;
    keys.set(key.name, key.length ? Setting::list(values, origin)
                                  : Setting::value(count > 0 ? values[0] : "true", origin));
  }
  if (previous != nullptr) return keys;
  throw InputError(origin, "this line has no key of a fault; start a comment with ;");
}

}  // namespace

bool is_fault_file(std::string_view bytes) {
  constexpr std::array grid_tags{"DSAA", "DSBB", "DSRB", "CDF", "\x89HDF"};
  if (std::ranges::any_of(grid_tags, [&](const char* tag) { return bytes.starts_with(tag); }))
    return false;
  constexpr std::size_t bytes_looked_at = 1 << 16;
  // A grid's "-nan", if it were cut short, would pass for a key.
  const std::size_t end = bytes.size() > bytes_looked_at
                              ? bytes.find_last_of(" \t\r\n", bytes_looked_at)
                              : bytes.size();
  const std::vector<Line> lines =
      lines_with_content(bytes.substr(0, std::min(end, bytes_looked_at)), {});
  const Schema schema = fault_keys();
  for (const Line& line : lines) {
    const FaultWords words = fault_words(line.text);
    if (is_fault_title(words, schema)) continue;
    const auto is_location = [](std::string_view word) {
      return lower_case(word).starts_with("location");
    };
    if (std::ranges::any_of(words, is_key) || std::ranges::any_of(words, is_location)) return true;
  }
  return lines.empty();
}

std::vector<Fault> parse_faults(std::string_view text, const std::string& name, bool adjust_top) {
  const Schema schema = fault_keys();
  std::vector<Fault> faults;
  for (const Line& line : lines_with_content(text, name)) {
    const FaultWords words = fault_words(line.text);
    if (faults.empty() && is_fault_title(words, schema)) continue;
    faults.push_back(
        complete_fault(check_case(schema, keys_of(words, schema, line.origin)), adjust_top));
  }
  if (faults.empty()) throw InputError({name}, "holds no fault");
  return faults;
}

}  // namespace miniapp::easywave

#include "physics/radiance/control_file.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace miniapp::radiance {

double ControlFile::Entry::real() const { return require_real(value, key, origin); }

Index ControlFile::Entry::integer(Index lowest, Index highest) const {
  const Index number = require_integer(value, key, origin);
  if (number >= lowest && number <= highest) return number;
  throw InputError(origin,
                   fmt::format("{} must be from {} to {}, not {}", key, lowest, highest, value));
}

ControlFile::ControlFile(std::string_view text, const std::string& file_name,
                         std::span<const std::string> pairs) {
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const std::string& word = pairs[k];
    const Origin origin{"command line"};
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      add(word.substr(0, equals), word.substr(equals + 1), origin);
    } else {
      add(word, ++k < pairs.size() ? pairs[k] : "", origin);
    }
  }
  Origin origin{file_name};
  for (const std::string_view line : split_lines(text)) {
    ++origin.line;
    add_line(line, origin);
  }
}

void ControlFile::add_line(std::string_view line, const Origin& origin) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return;
  const std::vector<std::string_view> before = split_words(line.substr(0, equals));
  if (before.size() != 1) return;
  const char initial = lower_case(before[0]).front();
  if (initial < 'a' || initial > 'z') return;
  // JURASSIC passes over a key without a value.
  const std::vector<std::string_view> after = split_words(line.substr(equals + 1));
  if (!after.empty()) add(before[0], after[0], origin);
}

void ControlFile::add(std::string_view key, std::string_view value, const Origin& origin) {
  if (value.empty()) throw InputError(origin, fmt::format("{} needs a value", key));
  entries_.try_emplace(lower_case(key),
                       Entry{std::string(key), std::string(value), origin, entries_.size()});
}

const ControlFile::Entry* ControlFile::find(std::string_view key) const {
  const auto found = entries_.find(lower_case(key));
  return found == entries_.end() ? nullptr : &found->second;
}

const ControlFile::Entry* ControlFile::find(std::string_view key, Index index) const {
  const Entry* one = find(fmt::format("{}[{}]", key, index));
  const Entry* all = find(fmt::format("{}[*]", key));
  return one == nullptr || (all != nullptr && all->order < one->order) ? all : one;
}

std::vector<std::string> ControlFile::unknown_keys(const std::vector<std::string>& known) const {
  constexpr std::size_t most_warnings = 20;
  std::vector<std::string> warnings;
  for (const auto& [key, entry] : entries_) {
    const std::string stem = key.substr(0, key.find('['));
    if (std::ranges::find(known, stem, lower_case) != known.end()) continue;
    warnings.push_back(entry.origin.say(fmt::format(
        "unknown key '{}' is ignored; the nearest is '{}'", entry.key, nearest(stem, known))));
    if (warnings.size() == most_warnings) break;
  }
  return warnings;
}

}  // namespace miniapp::radiance

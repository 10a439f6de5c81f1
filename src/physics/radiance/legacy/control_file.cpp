#include "radiance/legacy/control_file.hpp"

#include <algorithm>
#include <utility>

#include <miniapp/text.hpp>

#include "radiance/tables/rows.hpp"

namespace miniapp::radiance {
namespace {

bool is_among(std::string_view key, const std::vector<std::string>& keys) {
  return std::ranges::find(keys, lower_case(key.substr(0, key.find('['))), lower_case) !=
         keys.end();
}

/// A line taken apart, whether it has the form `KEY = value`, `KEY: value` or `KEY value`.
struct Statement {
  std::string key;
  bool has_sign = false;                  ///< Whether `=` follows the key.
  std::vector<std::string_view> words{};  ///< The value and what follows it, up to a comment.
};

Statement statement_of(std::string_view line) {
  std::size_t end = std::min(line.find_first_of(" \t=:["), line.size());
  if (trimmed(line.substr(end)).starts_with('[') && line.find(']', end) != std::string_view::npos) {
    end = line.find(']', end) + 1;
  }
  Statement statement{std::string(line.substr(0, end))};
  std::erase_if(statement.key, [](char letter) { return letter == ' ' || letter == '\t'; });
  std::string_view rest = trimmed(line.substr(end));
  if (rest.starts_with(':')) rest = trimmed(rest.substr(1));
  statement.has_sign = rest.starts_with('=');
  statement.words = split_words(rest.substr(statement.has_sign ? 1 : 0));
  const auto starts_comment = [](std::string_view word) {
    return word.starts_with('#') || word.starts_with('!');
  };
  statement.words.erase(std::ranges::find_if(statement.words, starts_comment),
                        statement.words.end());
  return statement;
}

std::string word_as_typed(std::string_view plain_word, std::string_view typed_line) {
  for (const std::string_view word : split_words(typed_line, " \t=")) {
    if (plain_punctuation(word) == plain_word) return std::string(word);
  }
  return std::string(plain_word);
}

}  // namespace

double ControlFile::Entry::real() const { return require_real(value, key, origin); }

Index ControlFile::Entry::integer(Index lowest, Index highest) const {
  const Index number = require_integer(value, key, origin);
  if (number >= lowest && number <= highest) return number;
  throw InputError(origin,
                   fmt::format("{} must be from {} to {}, not {}", key, lowest, highest, value));
}

ControlFile::ControlFile(std::string_view text, const std::string& file_name,
                         std::span<const std::string> pairs, std::vector<std::string> known_keys)
    : known_keys_(std::move(known_keys)) {
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Origin origin{"command line"};
    const std::size_t equals = pairs[k].find('=');
    const std::string key = pairs[k].substr(0, equals);
    std::string value;
    if (equals != std::string::npos) {
      value = pairs[k].substr(equals + 1);
    } else if (++k < pairs.size()) {
      value = pairs[k];
    }
    if (value.empty()) throw InputError(origin, fmt::format("{} needs a value", key));
    add({key, value, value, origin, entries_.size()});
  }
  Origin origin{file_name};
  for (const std::string_view line : split_lines(text)) {
    ++origin.line;
    add_line(line, origin);
  }
}

void ControlFile::add_line(std::string_view typed, const Origin& origin) {
  const std::string plain = plain_punctuation(typed);
  const std::string_view line = trimmed(plain);
  if (line.empty() || is_comment_mark(line.front())) return;
  const auto warn = [&](std::string_view what) {
    warnings_.push_back(origin.say(fmt::format("'{:.80}' {}", line, what)));
  };
  const auto [key, has_sign, words] = statement_of(line);
  const auto is_number = [](std::string_view word) { return parse_real(word).has_value(); };
  const auto holds_sign = [](std::string_view word) { return word.find('=') != word.npos; };
  // Without the sign, a line such as "Continua settings" may as well be a title.
  const bool is_in_capitals =
      std::ranges::none_of(key, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  const bool has_number = !words.empty() && is_number(words[0]);
  const bool is_known = is_among(key, known_keys_);
  const bool is_setting =
      has_sign || (is_known && (has_number || (is_in_capitals && words.size() == 1)));
  if (!is_setting || key.empty() || words.empty()) {
    const bool is_pair = words.size() == 1 && has_number;
    if (is_known || is_pair || (holds_sign(line) && !key.empty())) {
      warn("is ignored: a setting has the form KEY = value, and a comment starts with #");
    }
    return;
  }
  if (words.size() > 1 &&
      (is_number(words[1]) || std::any_of(words.begin() + 1, words.end(), holds_sign))) {
    warn(fmt::format("sets only {} = {}: a line holds one key and one value", key, words[0]));
  }
  add({key, std::string(words[0]), word_as_typed(words[0], typed), origin, entries_.size()});
}

void ControlFile::add(Entry entry) {
  const auto [place, is_new] = entries_.try_emplace(lower_case(entry.key), entry);
  const Entry& first = place->second;
  if (is_new || first.origin.source != entry.origin.source || first.value == entry.value) return;
  warnings_.push_back(
      entry.origin.say(fmt::format("{} = {} is ignored: the first value counts, which is {}",
                                   entry.key, entry.value, first.value)));
}

const ControlFile::Entry* ControlFile::find(std::string_view key) const {
  const auto found = entries_.find(lower_case(key));
  if (found == entries_.end()) return nullptr;
  found->second.was_asked_for = true;
  return &found->second;
}

const ControlFile::Entry* ControlFile::find(std::string_view key, Index index) const {
  const Entry* one = find(fmt::format("{}[{}]", key, index));
  const Entry* all = find(fmt::format("{}[*]", key));
  if (one == nullptr || all == nullptr) return one != nullptr ? one : all;
  if (one->order < all->order) return one;
  one->was_asked_for = one->origin.source != all->origin.source || one->value == all->value;
  return all;
}

std::vector<std::string> ControlFile::warnings(const std::vector<std::string>& idle) const {
  constexpr std::size_t most_warnings = 20;
  std::vector<std::string> all = warnings_;
  for (const auto& [key, entry] : entries_) {
    if (entry.was_asked_for || is_among(key, idle)) continue;
    if (all.size() > most_warnings) break;
    all.push_back(entry.origin.say(
        is_among(key, known_keys_)
            ? fmt::format("{} is ignored: its index is missing, needless, past NG, ND or NW, or "
                          "taken by an earlier [*]",
                          entry.key)
            : fmt::format("unknown key '{}' is ignored; the nearest is '{}'", entry.key,
                          nearest(key.substr(0, key.find('[')), known_keys_))));
  }
  if (all.size() > most_warnings) {
    all.resize(most_warnings);
    all.emplace_back("more settings are ignored");
  }
  return all;
}

}  // namespace miniapp::radiance
